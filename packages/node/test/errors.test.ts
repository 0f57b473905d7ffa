import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect, openReplica } from 'xpaxos';
import { clientOf, CLI, embed, fixture, freePorts, newCluster, PATIENT, runningCluster } from './support.ts';

/** Checks for one line that gives the code, and no stack. */
function expectFailure({ code, stdout, stderr }, exitCode, errorCode, ...parts) {
  const line = stderr.trimEnd().split('\n').at(-1);
  expect(line).toMatch(new RegExp(`^xpaxos: ${errorCode}: `));
  for (const part of parts) expect(line).toMatch(part);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: '' });
}

function serve(cluster, id, changes = {}) {
  const options = { ...cluster.as(id), data: cluster.data(id), machine: 'counter', ...changes };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  return cluster.node(CLI, 'serve', ...args).exited;
}

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

test('a bad cluster file', async () => {
  const cluster = await newCluster(3);
  const missing = join(cluster.directory, 'missing.json');
  expectFailure(await serve(cluster, 'r0', { cluster: missing }), 2, 'BAD_CONFIG', missing, 'xpaxos init');
  const { key } = cluster.as('r0');
  expectFailure(await serve(cluster, 'r0', { cluster: key }), 2, 'BAD_CONFIG', key, 'this is a key file');

  const { replicas, ...rest } = readJson(cluster.file);
  writeFileSync(cluster.file, JSON.stringify({ ...rest, replicas: replicas.slice(1) }));
  expectFailure(await serve(cluster, 'r1'), 2, 'BAD_CONFIG', cluster.file, 'List an odd number');
  writeFileSync(cluster.file, ' '.repeat(32 * 2 ** 20 + 1));
  expectFailure(await cluster.xpaxos('client', 'status'), 2, 'BAD_CONFIG', 'larger than 32 MiB');
});

test('a secret given in place of its path stays out of the error', async () => {
  const cluster = await newCluster(1);
  const text = readFileSync(cluster.as('client').key, 'utf8');
  for (const key of [text, JSON.parse(text).secretKey]) {
    const error = await connect({ cluster: cluster.file, key }).catch((error) => error);
    expect(error).toMatchObject({ code: 'BAD_CONFIG', message: expect.stringContaining('Give the path') });
    expect(error.stack).not.toContain(JSON.parse(text).secretKey.slice(0, 8));
    expect(error.cause).toBeUndefined();
  }
});

test('missing options', async () => {
  const cluster = await newCluster(1);
  const bad = (part) => ({ code: 'BAD_CONFIG', message: expect.stringContaining(part) });
  await expect(openReplica()).rejects.toMatchObject(bad('Pass { cluster, key }'));
  await expect(embed(cluster, 'r0', { key: undefined })).rejects.toMatchObject(bad('"key" option'));
  await expect(embed(cluster, 'r0', { data: undefined })).rejects.toMatchObject(bad('"data"'));
  await expect(embed(cluster, 'r0', { machine: undefined })).rejects.toMatchObject(bad('machine'));
});

test('a machine that cannot be loaded', async () => {
  const cluster = await newCluster(1);
  const machine = join(cluster.directory, 'machine.mjs');
  expectFailure(
    await serve(cluster, 'r0', { machine: 'countr' }),
    2,
    'BAD_CONFIG',
    'Give log, counter, kv, locks',
  );
  for (const [text, problem] of [
    ['export const machine = {};', 'no default export'],
    ['export default {', 'SyntaxError'],
    ['export default { name: "m" };', '"initial" must be a function'],
  ]) {
    writeFileSync(machine, text);
    expectFailure(await serve(cluster, 'r0', { machine }), 2, 'BAD_CONFIG', problem);
  }
});

test('a key that is not in the cluster file', async () => {
  const [cluster, other] = [await newCluster(1), await newCluster(1)];
  const { key } = other.as('r0');
  expectFailure(await serve(cluster, 'r0', { key }), 5, 'UNAUTHORIZED', /not .*cluster file.*may be old/);
  expectFailure(await serve(cluster, 'client'), 5, 'UNAUTHORIZED', /replica/);
  await expect(clientOf(cluster, { key })).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
});

test('a taken port, which leaves the data directory free for the next try', async () => {
  const cluster = await newCluster(1);
  const [host, port] = readJson(cluster.file).replicas[0].address.split(':');
  const squatter = createServer().listen(Number(port), host);
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  expectFailure(await serve(cluster, 'r0'), 1, 'ADDRESS_UNAVAILABLE', `${host}:${port}`, /cluster file/);
  await expect(embed(cluster, 'r0')).rejects.toMatchObject({ code: 'ADDRESS_UNAVAILABLE' });

  const [free] = await freePorts(1);
  await (await embed(cluster, 'r0', { listen: `${host}:${free}` })).close();

  await once(squatter.close(), 'close');
  expect(await (await embed(cluster, 'r0')).commands.add(1, PATIENT)).toBe(1);
});

test('a locked data directory', async () => {
  const { cluster, client } = await runningCluster(1);
  expectFailure(await serve(cluster, 'r0'), 1, 'DATA_DIR_LOCKED', cluster.data('r0'), /stop/i);
  expect(await client.commands.add(1, PATIENT)).toBe(1);
});

test('a data directory of another cluster, replica or machine is refused and kept', async () => {
  const { cluster, client } = await runningCluster(3);
  await client.commands.add(5, PATIENT);
  await cluster.kill(cluster.ids);
  const data = cluster.data('r0');

  expectFailure(await serve(await newCluster(3), 'r0', { data }), 5, 'WRONG_CLUSTER', data, /cluster/);
  expectFailure(await serve(cluster, 'r1', { data }), 5, 'WRONG_CLUSTER', data, /r0/);
  const machine = fixture('register.js');
  expectFailure(await serve(cluster, 'r0', { machine }), 5, 'MACHINE_MISMATCH', /counter/, /register/);

  await cluster.start(['r0', 'r2']);
  expect(await client.queries.value(undefined, PATIENT)).toBe(5);
});

test("a directory that holds someone else's files is refused and kept", async () => {
  const cluster = await newCluster(1);
  mkdirSync(cluster.data('r0'));
  writeFileSync(join(cluster.data('r0'), 'thesis.txt'), 'mine');
  expectFailure(await serve(cluster, 'r0'), 2, 'BAD_CONFIG', cluster.data('r0'), /empty/);
  expect(readdirSync(cluster.data('r0'))).toEqual(['thesis.txt']);
});

test('a client that expects another machine', async () => {
  const { cluster } = await runningCluster(1);
  const client = await clientOf(cluster, { machine: { name: 'counter', version: 2 } });
  await expect(client.commands.add(1, PATIENT)).rejects.toMatchObject({ code: 'MACHINE_MISMATCH' });
});

test('no quorum: calls end, and name the replicas to bring back', async () => {
  const { cluster, client } = await runningCluster(3);
  await cluster.kill(['r1', 'r2']);
  const [call, status] = await Promise.all([
    cluster.xpaxos('client', 'call', 'add', '1', '--timeout', '2s'),
    cluster.xpaxos('client', 'status', '--json'),
    // This one has the default deadline.
    expect(client.commands.add(1)).rejects.toMatchObject({ code: 'TIMEOUT', outcome: 'unknown' }),
  ]);
  expectFailure(call, 3, 'TIMEOUT', /r1.*r2/, /start/i);
  expect(status.code).toBe(3);
  expect(JSON.parse(status.stdout)).toMatchObject({
    canCommit: false,
    problem: expect.stringMatching(/r1.*r2/),
    replicas: [{ id: 'r0' }, { role: 'unreachable' }, { role: 'unreachable' }],
  });
});

test('a new cluster says that it waits for all its replicas', async () => {
  const cluster = await newCluster(3);
  expectFailure(
    await cluster.xpaxos('client', 'query', 'value', '--timeout', '500'),
    3,
    'TIMEOUT',
    /r0.*r1.*r2/,
  );
  await cluster.start(['r0', 'r1']);
  expectFailure(
    await cluster.xpaxos('client', 'call', 'add', '1', '--timeout', '2s'),
    3,
    'TIMEOUT',
    /r2/,
    /all/,
  );
});

test('frozen replicas, which keep their sockets open, hang no call', async () => {
  const { cluster, client } = await runningCluster(3);
  for (const id of cluster.ids) void cluster.replica(id).kill('SIGSTOP');
  const [call] = await Promise.all([
    cluster.xpaxos('client', 'call', 'add', '1', '--timeout', '1s'),
    expect(client.commands.add(1, { timeoutMs: 1000 })).rejects.toMatchObject({ code: 'TIMEOUT' }),
    expect(client.status({ timeoutMs: 1000 })).resolves.toMatchObject({ canCommit: false }),
  ]);
  expectFailure(call, 3, 'TIMEOUT');
  await client.close();
});

test.runIf(process.platform === 'linux')(
  'serve ends with the reason when its disk refuses a write',
  async () => {
    const { cluster, client } = await runningCluster(1);
    const replica = cluster.replica('r0');
    const [, pid] = /\(process (\d+)\)/.exec(replica.output.stderr);
    execFileSync('prlimit', ['--pid', pid, '--fsize=1']);
    const call = client.commands.add(1, { timeoutMs: 1000 });
    await expect(call).rejects.toMatchObject({ code: 'TIMEOUT', outcome: 'unknown' });
    expectFailure(await replica.exited, 1, 'STORAGE_FAILED', cluster.data('r0'));
  },
);
