import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from 'xpaxos';
import { CLI, clientOf, embed, newCluster, PATIENT } from './support.ts';
import { newTlsCluster, pemFilesFor } from './tls-support.ts';

const everything = (value) =>
  inspect(value, { depth: Infinity, showHidden: true, maxStringLength: Infinity, maxArrayLength: Infinity });
const keyText = (cluster, id) => readFileSync(cluster.as(id).key, 'utf8');
const secretLineOf = (pem) => pem.split('\n')[2];

function setEnvironment(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('init pins certificates off loopback unless told not to, and makes extra keys', async () => {
  const scratch = await newCluster(1);
  const init = async (name, ...args) => {
    const directory = join(scratch.directory, name);
    const exit = await scratch.node(CLI, 'init', directory, '--hosts', 'a.test:1,b.test:1,[::1]:1', ...args)
      .exited;
    const read = (file) => JSON.parse(readFileSync(join(directory, file), 'utf8'));
    return { directory, exit, read };
  };
  const [secure, plain, twice] = await Promise.all([
    init('secure', '--client', 'board:read-only', '--client', 'app'),
    init('plain', '--allow-plaintext'),
    init('twice', '--client', 'r0'),
  ]);

  const { replicas, clients } = secure.read('cluster.json');
  expect(new Set(replicas.map(({ certificate }) => certificate)).size).toBe(3);
  expect(clients.slice(2)).toMatchObject([
    { id: 'board', role: 'read-only' },
    { id: 'app', role: 'client' },
  ]);
  expect(JSON.stringify([replicas, secure.exit])).not.toContain(secretLineOf(secure.read('r0.key').tls.key));
  for (const name of ['r0.key', 'board.key'])
    expect(statSync(join(secure.directory, name)).mode & 0o777).toBe(0o600);

  expect(plain.read('cluster.json').allowPlaintext).toBe(true);
  expect(plain.read('r0.key').tls).toBeUndefined();
  expect(twice.exit).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"clients[2].id" is the same'),
  });
});

test('serve and call take keys from the environment, and print none', async () => {
  const cluster = await newTlsCluster();
  const { files, key } = await pemFilesFor(cluster);
  setEnvironment('CLIENT_KEY', JSON.parse(keyText(cluster, 'client')).secretKey);
  setEnvironment('REPLICA_KEY', keyText(cluster, 'r0'));
  await cluster.start(
    ['r0'],
    'counter',
    '--key',
    'env:REPLICA_KEY',
    '--tls-cert',
    files.cert,
    '--tls-key',
    files.key,
  );
  const exit = await cluster.node(
    CLI,
    'call',
    '--cluster',
    cluster.file,
    '--key',
    'env:CLIENT_KEY',
    'add',
    '5',
  ).exited;
  expect(exit).toMatchObject({ code: 0, stdout: '5\n' });
  const { secretKey, tls } = JSON.parse(keyText(cluster, 'r0'));
  for (const secret of [secretKey, secretLineOf(tls.key), secretLineOf(key)])
    expect(cluster.logs()).not.toContain(secret);
});

test('no secret shows in a handle, its status or its log', async () => {
  const cluster = await newTlsCluster();
  const lines = [];
  const log = (line) => lines.push(line);
  setEnvironment('REPLICA_KEY', keyText(cluster, 'r0'));
  const replica = await embed(cluster, 'r0', {
    key: 'env:REPLICA_KEY',
    logger: { info: log, warn: log, error: log },
  });
  const client = await clientOf(cluster);
  await client.commands.add(1, PATIENT);
  const shown = everything([replica, client, await replica.status(), await client.status(), lines]);
  const [own, callers] = ['r0', 'client'].map((id) => JSON.parse(keyText(cluster, id)));
  for (const secret of [own.secretKey, secretLineOf(own.tls.key), callers.secretKey]) {
    expect(shown.includes(secret)).toBe(false);
  }
});

test('no secret shows in an error, wherever it was put by mistake', async () => {
  const cluster = await newTlsCluster();
  const text = keyText(cluster, 'r0');
  const file = JSON.parse(text);
  const { secretKey, tls } = file;
  setEnvironment('CUT_SHORT', text.slice(0, -20));
  for (const [options, words] of [
    [{ key: tls.key }, 'cannot be read'],
    [{ key: `env:${text}` }, 'no name follows'],
    [{ key: `env:a${secretKey}` }, 'is not set'],
    [{ key: 'env:CUT_SHORT' }, 'CUT_SHORT: it is not valid JSON'],
    [{ key: { ...file, tls: tls.key } }, '"tls" must be an object'],
    [{ key: { ...file, tls: { cert: tls.key, key: tls.key } } }, '"cert" is not a certificate'],
    [{ key: { ...file, tls: { ...tls, key: tls.key.slice(0, -40) } } }, '"key" is not a private key'],
    [{ tls }, 'Give the path of a PEM file'],
    [{ listen: secretKey }, 'not an address'],
  ]) {
    const error = await embed(cluster, 'r0', options).catch((error) => error);
    expect(error).toMatchObject({ code: 'BAD_CONFIG', message: expect.stringContaining(words) });
    for (const secret of [secretKey, secretLineOf(tls.key)]) expect(everything(error)).not.toContain(secret);
  }
  await expect(connect({ cluster: cluster.file, key: 'env:XPAXOS_UNSET' })).rejects.toThrow(
    'XPAXOS_UNSET: it is not set',
  );
});

test('the command starts without the certificate library', async () => {
  const scratch = await newCluster(1);
  const hook = `export function resolve(name, context, next) {
    if (name === 'selfsigned') throw new Error('loaded ' + name);
    return next(name, context);
  }`;
  const asUrl = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const register = `import { register } from 'node:module'; register(${JSON.stringify(asUrl(hook))});`;
  const init = (name, ...args) =>
    scratch.node('--import', asUrl(register), CLI, 'init', join(scratch.directory, name), ...args).exited;
  expect(await Promise.all([init('plain'), init('secure', '--tls')])).toMatchObject([
    { code: 0 },
    { stderr: expect.stringContaining('loaded selfsigned') },
  ]);
});
