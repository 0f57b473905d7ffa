// Real processes and files are damaged, and nobody steps in.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allCaughtUp, checksumsIn, CountingLoad, faultOf, filesIn, fixture, OFTEN } from './support.ts';
import { PATIENT, runningCluster, until, withRole } from './support.ts';

const SEGMENT = /\.wal$/;
const CHUNK = /xpaxos\.chunks/;

function flip(path, offset) {
  const bytes = readFileSync(path);
  bytes[offset(bytes)] ^= 0x10;
  writeFileSync(path, bytes);
}

const inHeader = (path) => flip(path, () => 13);
// Segments end in zeros that were never written.
const midway = (path) => flip(path, (bytes) => bytes.findLastIndex((byte) => byte !== 0) >> 1);
const cutShort = (path) => truncateSync(path, statSync(path).size >> 1);

const FILES = {
  'the log': SEGMENT,
  'a checkpoint': CHUNK,
  'the meta file': /\.meta$/,
  'the lock': /\.lock$/,
};
const HARMS = {
  'a bit flipped in a header': inHeader,
  'a bit flipped': midway,
  truncated: cutShort,
  missing: rmSync,
};

function harmAll(directory, pattern, harm) {
  const paths = filesIn(directory).filter((path) => pattern.test(path));
  expect(paths).not.toEqual([]);
  for (const path of paths) harm(path);
}

async function commitEntries(client, count) {
  let value;
  for (let entries = 0; entries < count; entries++) value = await client.commands.add(1, PATIENT);
  return value;
}

async function untilWhole(client) {
  await allCaughtUp(client);
  await until('no replica to have a problem', async () =>
    (await client.status()).replicas.every((one) => !one.problem),
  );
}

/** With another replica down, every result needs this one's signature. */
async function expectToStandIn(cluster, client, id, value) {
  const other = cluster.ids.find((each) => each !== id);
  await cluster.replica(other).kill('SIGTERM');
  expect(await client.queries.value(undefined, PATIENT)).toBe(value);
  return other;
}

test.each(Object.keys(FILES))('a primary repairs any damage to %s, and can then stand in', async (file) => {
  const { cluster, client } = await runningCluster(3, 'counter', OFTEN);
  for (const harm of Object.values(HARMS)) {
    const value = await commitEntries(client, 20);
    const { primary } = await allCaughtUp(client);
    await cluster.kill([primary]);
    harmAll(cluster.data(primary), FILES[file], harm);
    await cluster.start([primary]);
    await untilWhole(client);
    await until('the damaged log to go', () => !existsSync(join(cluster.data(primary), 'damaged')));
    await cluster.start([await expectToStandIn(cluster, client, primary, value)]);
  }
  expect((await allCaughtUp(client)).faults).toEqual([]);
});

test('a wiped replica takes a checkpoint from its peers under load', async () => {
  const { cluster, client } = await runningCluster(3, 'counter', OFTEN);
  await commitEntries(client, 40);
  const wiped = withRole(await allCaughtUp(client), 'passive');
  await cluster.kill([wiped]);
  rmSync(cluster.data(wiped), { recursive: true });
  const before = await client.queries.value(undefined, PATIENT);
  await cluster.start([wiped]);
  let value = before;
  await until('the transfer', async () => {
    value = await commitEntries(client, 1);
    return cluster.replica(wiped).output.stderr.includes('takes part again');
  });
  expect(cluster.replica(wiped).output.stderr).toContain('Fetching the checkpoint');
  await expectToStandIn(cluster, client, wiped, value);
});

test.each(['primary', 'follower', 'passive'])(
  'a bit flips in the memory of the %s: it is named, repairs itself, and no wrong result is accepted',
  async (role) => {
    const { cluster, client } = await runningCluster(3, fixture('flaky-counter.js'), OFTEN);
    const load = new CountingLoad(client, 16);
    await load.progress();
    const victim = withRole(await allCaughtUp(client), role);
    process.kill(cluster.replica(victim).pid, 'SIGUSR2');
    expect(await faultOf(client, victim)).toMatchObject({ kind: 'divergence' });
    await until('the repair', () => cluster.replica(victim).output.stderr.includes('has repaired its state'));
    await expectToStandIn(cluster, client, victim, await load.finish());
  },
);

test('replicas whose logs are all damaged found no empty cluster, and keep what they had', async () => {
  const { cluster, client } = await runningCluster(3);
  await commitEntries(client, 20);
  await allCaughtUp(client);
  // After a kill, the middle of a log may lie in its last frame, where damage passes for a torn write.
  await Promise.all(cluster.ids.map((id) => cluster.replica(id).kill('SIGTERM')));
  const logs = () =>
    cluster.ids.map((id) => checksumsIn(cluster.data(id)).filter(([path]) => SEGMENT.test(path)));
  for (const id of cluster.ids) harmAll(cluster.data(id), SEGMENT, midway);
  const damaged = logs().flat();
  await cluster.start(cluster.ids);

  const { canCommit, replicas } = await client.status({ timeoutMs: 4000 });
  expect(canCommit).toBe(false);
  for (const { problem } of replicas) expect(problem).toMatch(/lost data.*needs a majority/);
  const kept = logs()
    .flat()
    .filter(([path]) => path.includes('damaged'));
  expect(kept.map(([, checksum]) => checksum)).toEqual(damaged.map(([, checksum]) => checksum));
});

test.each(['the log', 'a checkpoint'])(
  'a lone replica with damage to %s stops and deletes nothing',
  async (file) => {
    const { cluster, client } = await runningCluster(1, 'counter', OFTEN);
    await commitEntries(client, 20);
    await cluster.replica('r0').kill('SIGTERM');
    const data = cluster.data('r0');
    harmAll(data, FILES[file], midway);
    const [files, damaged] = [filesIn(data), checksumsIn(data).filter(([path]) => FILES[file].test(path))];

    const { code, stderr } = await cluster.xpaxos('r0', 'serve', '--data', data, '--machine', 'counter');
    expect(code).toBe(5);
    expect(stderr).toMatch(/DATA_CORRUPT.*is damaged.*Nothing was deleted; use "xpaxos restore"/);
    expect(filesIn(data)).toEqual(expect.arrayContaining(files));
    expect(checksumsIn(data)).toEqual(expect.arrayContaining(damaged));
  },
);

test.runIf(process.platform === 'linux')(
  'a replica whose writes fail stops, says why, and rejoins later',
  async () => {
    const { cluster, client } = await runningCluster(3, 'counter', OFTEN);
    const load = new CountingLoad(client, 16);
    await load.progress();
    const { primary } = await allCaughtUp(client);
    // The kernel now refuses its writes, as on a full disk.
    execFileSync('prlimit', ['--pid', String(cluster.replica(primary).pid), '--fsize=1']);
    const { code, stderr } = await cluster.replica(primary).exited;
    expect(code).toBe(1);
    expect(stderr).toMatch(/STORAGE_FAILED.*EFBIG.*then restart this replica/);

    await load.progress();
    await cluster.start([primary]);
    await untilWhole(client);
    await expectToStandIn(cluster, client, primary, await load.finish());
  },
);
