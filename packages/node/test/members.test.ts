// `xpaxos members`, on real processes with TLS.
import { chmodSync, copyFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, clientOf, CountingLoad, freePorts, until } from './support.ts';
import { newTlsCluster } from './tls-support.ts';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const newAddress = async () => `127.0.0.1:${(await freePorts(1))[0]}`;

function membersOf(cluster, file = cluster.file) {
  const { key } = cluster.as('admin');
  return (...words) => cluster.node(CLI, 'members', ...words, '--cluster', file, '--key', key);
}

test('all three replicas are replaced under load, one of them dead, and nothing is lost', async () => {
  const cluster = await newTlsCluster(3);
  cluster.configure({ deltaMs: 300, checkpointBytes: 256 * 1024 });
  const members = membersOf(cluster);
  await cluster.start(cluster.ids);
  // It keeps the founding file throughout.
  const load = new CountingLoad(await clientOf(cluster), 8);
  await load.progress();

  await cluster.kill(['r1']);
  for (const [old, next] of [
    ['r1', 'r3'],
    ['r0', 'r4'],
    ['r2', 'r5'],
  ]) {
    const words = ['replace', old, next, await newAddress(), '--json'];
    let replacing = members(...words);
    await until(
      `the advice to start ${next}`,
      () => replacing.output.stderr.includes(`Start ${next}`) || !replacing.running,
    );
    expect(replacing.output.stderr).toContain(cluster.as(next).key);
    expect(replacing.output.stderr).toMatch(/--machine counter\b.*embedded/);
    if (next === 'r3') {
      const { code, stderr } = await replacing.kill('SIGINT');
      expect([code, stderr]).toEqual([
        4,
        expect.stringMatching(/Interrupted.*r3 on standby.*same command again/),
      ]);
      replacing = members(...words);
    }
    if (next === 'r4') {
      await replacing.kill('SIGKILL');
      replacing = members(...words);
    }
    await cluster.start([next]);
    expect(await replacing.exited).toMatchObject({ code: 0 });
    if (old !== 'r1') expect((await cluster.replica(old).exited).stderr).toContain('REMOVED');
    await load.progress();
  }
  const count = await load.finish();

  const { replicas, history, deltaMs } = readJson(cluster.file);
  expect(replicas.map(({ id }) => id).sort()).toEqual(['r3', 'r4', 'r5']);
  for (const { certificate } of replicas) expect(certificate).toMatch(/^[0-9a-f]{64}$/);
  expect([history.changes.length, deltaMs]).toEqual([9, 300]);
  expect(statSync(cluster.as('r5').key).mode & 0o777).toBe(0o600);
  await cluster.kill(['r3']);
  expect(await (await clientOf(cluster)).queries.value()).toBe(count);
});

test('keys and the cluster file, through refusals and a rotation', async () => {
  const cluster = await newTlsCluster();
  const inFolder = (name) => join(cluster.directory, name);
  const members = membersOf(cluster);
  const run = (...words) => members(...words).exited;
  copyFileSync(cluster.file, inFolder('old.json'));
  chmodSync(cluster.file, 0o640);
  const keygen = (name) => cluster.node(CLI, 'keygen', inFolder(name), '--json').exited;
  const [made, overwriting] = await Promise.all([keygen('app.key'), keygen('r0.key'), cluster.start(['r0'])]);
  expect(overwriting).toMatchObject({ code: 2, stderr: expect.stringContaining('never overwritten') });

  const { publicKey } = JSON.parse(made.stdout);
  const [added, refused] = await Promise.all([
    run('add-client', 'app', '--public-key', publicKey, '--role', 'read-only', '--json'),
    run('add', 'r1', readJson(cluster.file).replicas[0].address),
  ]);
  expect(JSON.parse(added.stdout).clients).toContainEqual({ id: 'app', role: 'read-only', publicKey });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('is the address of r0') });
  expect(existsSync(inFolder('r1.key'))).toBe(false);
  expect(statSync(cluster.file).mode & 0o777).toBe(0o640);

  const stale = membersOf(cluster, inFolder('old.json'));
  expect((await stale().exited).stdout).toMatch(
    /^Epoch 1\.[^]*r0 .* primary[^]*app +read-only[^]*is at epoch 0/,
  );
  await stale('refresh').exited;
  expect(readJson(inFolder('old.json'))).toEqual(readJson(cluster.file));

  const { keyFile } = JSON.parse((await run('rotate', 'r0', '--json')).stdout);
  expect((await cluster.replica('r0').exited).stderr).toContain('REMOVED');
  // As if the command had died before it could write the file: now only the data knows the new key.
  const [fromData, unanswered, repeated] = await Promise.all([
    stale('refresh', '--data', cluster.data('r0')).exited,
    run('add-client', 'late', '--timeout', '200ms'),
    run('rotate', 'r0', '--json', '--timeout', '200ms'),
  ]);
  expect(JSON.parse(repeated.stdout)).toMatchObject({
    epoch: 2,
    keyFile,
    next: expect.stringMatching(/^Nothing was changed[^]*--out/),
  });
  expect([fromData.code, unanswered.code]).toEqual([0, 3]);
  expect(readJson(inFolder('old.json'))).toEqual(readJson(cluster.file));
  copyFileSync(keyFile, cluster.as('r0').key);
  await cluster.start(['r0']);
  expect(await (await clientOf(cluster, cluster.as('app'))).queries.value()).toBe(0);
  expect((await cluster.xpaxos('admin', 'pardon', 'r0')).stdout).toContain('nothing to pardon');
});
