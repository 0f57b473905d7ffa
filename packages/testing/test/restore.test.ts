import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import {
  backup,
  connect,
  connectLog,
  defineMachine,
  generateKey,
  openLog,
  openReplica,
  prometheusText,
  restore,
  verifyCopy,
  verifyReceipt,
} from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { counter, locks } from '@xpaxos/examples';
import { compareTokens } from '../../examples/src/locks/token.ts';
import { checksumsIn } from '../../node/test/support.ts';
import { appendEach, recordsOf, runningLog, scratch, SMALL, startRestored } from './backup-support.ts';
import { closing, eventually, overriding } from './support.ts';

const failsWith = (promise, code) => expect(promise).rejects.toMatchObject({ code });

async function runningAlone(machine, settings = {}) {
  const cluster = memoryCluster({ replicas: 1, ...settings });
  const replica = await closing(openReplica({ ...cluster.replica('r0'), machine }));
  await replica.ready();
  return { cluster, replica };
}

test('a restored log has the records, cursors and ids of its backup, and knows what came after as lost', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog();
  await appendEach(log, 33);
  const taken = await backup({ ...cluster.client('admin'), to: path('backup') });
  expect(taken.records).toEqual({ first: 1, last: 33 });
  await appendEach(log, 3, 'lost');
  const before = await recordsOf(log);

  const restored = await restore({ from: path('backup'), to: path('new') });
  expect(restored.records).toEqual({ first: 1, last: 33 });
  expect(readdirSync(path('new'))).toEqual(['cluster.json', 'r0', 'r0.key', 'r1', 'r1.key', 'r2', 'r2.key']);
  const receipt = await log.receipt(1);
  expect(() => verifyReceipt(restored.cluster, receipt)).toThrow(
    'before the restore needs the old cluster file',
  );
  expect(() => verifyReceipt(memoryCluster().cluster, receipt)).toThrow(/from another cluster\.$/);
  // Unlike a new cluster, it does not need all of its replicas at first.
  const { as } = await startRestored(restored, openLog, {}, ['r1', 'r2']);
  const again = await closing(connectLog(as(cluster.client().key)));
  expect(await recordsOf(again)).toEqual(before.slice(0, 33));
  expect(await again.append('a2'.padEnd(200), { id: 'a2' })).toEqual({ index: 3, time: before[2].time });
  await failsWith(again.append('other', { id: 'a32' }), 'ID_CONFLICT');

  await failsWith(recordsOf(again, { after: before[33].cursor }), 'HISTORY_CHANGED');
  await appendEach(again, 20, 'lost');
  for (const { cursor } of before.slice(33))
    await failsWith(again.tail({ after: cursor }).next(), 'HISTORY_CHANGED');
  expect((await recordsOf(again, { after: before[32].cursor })).map(({ index }) => index)).toEqual(
    Array.from({ length: 20 }, (_, at) => 34 + at),
  );

  // A replica that has lost its seeded directory recovers like any other.
  const late = await closing(openLog({ ...as(restored.replicas[0].key), data: path('empty') }));
  await late.ready();
  expect(await late.lastIndex({ consistency: 'local' })).toBe(53);
  expect(await again.status()).toMatchObject({ canCommit: true, faults: [] });
  await failsWith(openLog({ ...as(cluster.client('r0').key), data: path('old') }), 'UNAUTHORIZED');
  const withOldFile = openLog({ ...cluster.client('r0'), data: restored.replicas[0].data });
  await failsWith(withOldFile, 'WRONG_CLUSTER');
  await expect(withOldFile).rejects.toThrow('the one that "xpaxos restore" wrote');
  await expect(withOldFile).rejects.not.toThrow('empty');
});

test('empty directories do not found a restored cluster again', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog();
  await appendEach(log, 3);
  await backup({ ...cluster.client('admin'), to: path('backup') });
  const restored = await restore({ from: path('backup'), to: path('new') });
  const misplaced = restored.replicas.map((replica) => ({ ...replica, data: path(replica.id) }));
  const { replicas, as } = await startRestored({ ...restored, replicas: misplaced }, openLog);
  const client = await closing(connectLog(as(cluster.client().key)));
  await failsWith(client.append('early', { timeoutMs: 300 }), 'TIMEOUT');
  await eventually(async () =>
    expect((await client.status({ timeoutMs: 300 })).problem).toMatch(
      /^r0, r1, r2 have lost their data.*that the restore wrote/,
    ),
  );

  for (const [index, { key, data }] of restored.replicas.slice(0, 2).entries()) {
    await replicas[index].close();
    await closing(openLog({ ...as(key), data }));
  }
  await replicas[2].ready();
  expect((await recordsOf(replicas[2])).slice(0, 3)).toEqual(await recordsOf(log));
});

test('fencing tokens rise with every restore, whichever backup it is from', async () => {
  const path = scratch();
  const { cluster, replica } = await runningAlone(locks);
  const tokens = [];
  const acquire = async (handle) => {
    const lease = await handle.commands.acquire({
      name: `lock ${tokens.length}`,
      holder: 'a',
      ttlMs: 60_000,
    });
    tokens.push(lease.token);
  };
  await acquire(replica);
  await backup({ ...cluster.client('admin'), to: path('older') });
  await acquire(replica);
  await backup({ ...cluster.client('admin'), to: path('newer') });
  await acquire(replica);
  for (const [round, from] of ['newer', 'newer', 'older', 'second'].entries()) {
    const restored = await restore({ from: path(from), to: path(`c${round}`), machine: locks });
    const { replicas, as } = await startRestored(restored, openReplica, { machine: locks });
    expect(replicas).toHaveLength(1);
    expect((await replicas[0].queries.inspect('lock 0')).token).toEqual(tokens[0]);
    await acquire(replicas[0]);
    if (round === 0) await backup({ ...as(cluster.client('admin').key), to: path('second') });
  }
  expect(tokens.slice(1).map((token, at) => compareTokens(token, tokens[at]) > 0)).toEqual(
    Array(6).fill(true),
  );

  const chosen = (generation) =>
    restore({ from: path('older'), to: path('chosen'), machine: locks, generation });
  await expect(chosen(1)).rejects.toThrow('fencing tokens would not rise');
  expect((await chosen(7)).generation).toBe(7);
});

test('a restore that cannot be right writes nothing', async () => {
  const path = scratch();
  const { cluster, replica } = await runningAlone(counter);
  await replica.commands.add(5);
  const from = path('backup');
  await backup({ ...cluster.client('admin'), to: from });
  const attempt = (options) => restore({ from, to: path('new'), machine: counter, ...options });
  const doubling = defineMachine({
    ...counter,
    commands: { add: (state, n) => counter.commands.add(state, 2 * n) },
  });

  await expect(attempt({ machine: undefined })).rejects.toThrow('Give its code as --machine');
  await expect(attempt({ machine: locks })).rejects.toThrow('holds the machine "counter"');
  await expect(attempt({ machine: doubling })).rejects.toThrow('other results than the replicas signed');
  await failsWith(verifyCopy({ from, machine: doubling }), 'MACHINE_MISMATCH');
  await expect(attempt({ signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'ABORTED',
    message: expect.stringContaining('nothing was written'),
  });
  await failsWith(attempt({ replicas: 2 }), 'BAD_CONFIG');
  await failsWith(attempt({ from: path('nothing') }), 'BAD_CONFIG');
  await expect(attempt({ to: path() })).rejects.toThrow('never overwrites');
  expect(readdirSync(path())).toEqual(['backup']);

  // What lies there midway is what a kill would leave.
  const onProgress = () =>
    existsSync(path('killed')) || cpSync(path('new'), path('killed'), { recursive: true });
  const restored = await attempt({ machine: doubling, acceptNewResults: true, replicas: 3, onProgress });
  await expect(attempt({ to: path('killed') })).rejects.toThrow('holds an unfinished restore');
  await expect(attempt()).rejects.toThrow('never overwrites');
  const { as } = await startRestored(restored, openReplica, { machine: doubling });
  const client = await closing(connect(as(cluster.client().key)));
  expect(await client.commands.add(1)).toBe(12);
});

test('a data directory is audited and restored from as it is, and its damage is named', async () => {
  const path = scratch();
  const cluster = memoryCluster({ ...SMALL, replicas: 1 });
  const from = path('data');
  const options = { from, cluster: cluster.cluster };
  const log = await closing(openLog({ ...cluster.client('r0'), data: from }));
  await appendEach(log, 40);
  await failsWith(verifyCopy(options), 'DATA_DIR_LOCKED');
  await log.close();

  const checksums = checksumsIn(from);
  expect(await verifyCopy(options)).toMatchObject({ replica: 'r0', records: { first: 1, last: 40 } });
  expect((await restore({ ...options, to: path('new') })).records).toEqual({ first: 1, last: 40 });
  await failsWith(verifyCopy({ from, cluster: memoryCluster().cluster }), 'WRONG_CLUSTER');
  await expect(verifyCopy({ from })).rejects.toThrow('Give that as --cluster');
  await expect(verifyCopy({ ...options, from: path('new') })).rejects.toThrow('holds no xpaxos data');
  expect(checksumsIn(from)).toEqual(checksums);

  const files = checksums.map(([file]) => file);
  const page = files.find((file) => file.includes('chunks') && readFileSync(file).includes('a0  '));
  for (const file of [page, files.find((name) => name.endsWith('.wal')), join(from, 'xpaxos.meta')]) {
    const sound = readFileSync(file);
    const at = Math.min(200, sound.length - 1);
    writeFileSync(file, Buffer.from(sound).fill(sound[at] ^ 1, at, at + 1));
    const damaged = checksumsIn(from);
    await expect(verifyCopy(options)).rejects.toThrow(file.split('/').at(-1));
    await failsWith(restore({ ...options, to: path('never') }), 'DATA_CORRUPT');
    expect([checksumsIn(from), existsSync(path('never'))]).toEqual([damaged, false]);
    writeFileSync(file, sound);
  }
});

test('a backup is restored at the version that was in force, across an upgrade too', async () => {
  const path = scratch();
  const v1 = defineMachine({
    name: 'till',
    initial: () => ({ euros: 0 }),
    commands: { add: (state, n) => (state.euros += n) },
  });
  const v2Alone = defineMachine({
    ...v1,
    version: 2,
    commands: { add: (state, n) => (state.cents += 100 * n) },
  });
  const v2 = { ...v2Alone, previous: v1, migrate: ({ euros }) => ({ cents: 100 * euros }) };
  const { cluster, replica } = await runningAlone(v1);
  await replica.commands.add(5);
  await backup({ ...cluster.client('admin'), to: path('before') });
  await replica.close();

  // While no chunk can be stored, the checkpoint that follows an upgrade cannot take the place of its entry.
  const options = cluster.replica('r0');
  const stalled = [];
  let putChunk = (...call) => stalled.push(call);
  const storage = overriding(options.storage, { putChunk: (...call) => putChunk(...call) });
  const logger = { entry: vi.fn(), info() {}, warn() {}, error() {} };
  const upgraded = await closing(openReplica({ ...options, storage, logger, machine: v2 }));
  const admin = await closing(connect(cluster.client('admin')));
  const gauge = async () =>
    /^xpaxos_machine_version.* (\d+)$/m.exec(prometheusText(await upgraded.metrics()))[1];
  await failsWith(admin.upgrade({ signal: AbortSignal.abort() }), 'ABORTED');
  await upgraded.ready();
  expect(await gauge()).toBe('1');
  let position;
  const stopListening = admin.on('receipt', (receipt) => (position = receipt.position));
  await admin.upgrade();
  expect(await upgraded.commands.add(1)).toBe(600);
  stopListening();
  await admin.upgrade();
  expect(await gauge()).toBe('2');
  expect(logger.entry.mock.calls.flat().filter(({ event }) => event === 'machine_upgraded')).toMatchObject([
    { fields: { from: 1, to: 2, position } },
  ]);
  expect((await backup({ ...cluster.client('admin'), to: path('across') })).checkpoint).toBeNull();
  putChunk = (...call) => options.storage.putChunk(...call);
  for (const call of stalled) putChunk(...call);
  await eventually(async () => expect((await admin.status()).replicas[0].machine.needs).toEqual([2]));
  await backup({ ...cluster.client('admin'), to: path('after') });

  const addsUpTo = async (from, machine, serving) => {
    const restored = await restore({ from: path(from), to: path(`${from} restored`), machine });
    return (await startRestored(restored, openReplica, { machine: serving })).replicas[0].commands.add(1);
  };
  await expect(addsUpTo('across', v1)).rejects.toThrow('needs version 2');
  await expect(addsUpTo('across', v2Alone)).rejects.toThrow('needs version 1');
  expect(await addsUpTo('before', v2, v1)).toBe(6);
  expect(await addsUpTo('across', v2, v2Alone)).toBe(700);
  expect(await addsUpTo('after', v2Alone, v2Alone)).toBe(700);
});

test('a backup spans changes of members, and is checked with a cluster file of any epoch', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog({ checkpointBytes: 2 ** 20, deltaMs: 250 });
  const { members } = await closing(connectLog(cluster.client('admin')));
  const guest = await generateKey();
  await log.append('x'.repeat(2 ** 20));
  let ofFirstEpoch;
  log.on('receipt', ({ position }) => (ofFirstEpoch ??= position));
  await appendEach(log, 3);
  await members.addClient({ id: 'guest', publicKey: guest.publicKey });
  await appendEach(log, 3, 'b');
  await members.revokeClient('client');
  await closing(openLog(cluster.replica('r3', await members.add(cluster.newReplica('r3')))));
  await members.replace('r0', 'r3');
  const from = path('backup');
  const { checkpoint } = await backup({ ...cluster.client('admin'), to: from });
  expect(checkpoint).toBeLessThan(ofFirstEpoch);
  const latest = await members.revokeClient('guest');

  for (const trusted of [undefined, cluster.cluster, latest])
    expect((await verifyCopy({ from, cluster: trusted })).records).toEqual({ first: 1, last: 7 });
  const clientsOf = (restored) =>
    JSON.parse(readFileSync(restored.cluster, 'utf8')).clients.map(({ id }) => id);
  expect(clientsOf(await restore({ from, to: path('latest'), cluster: latest }))).toEqual(['admin']);
  const restored = await restore({ from, to: path('new') });
  expect(clientsOf(restored)).toEqual(['admin', 'guest']);

  const places = ({ replicas }) => replicas.map(({ id, address }) => `${id} ${address}`);
  expect(latest.replicas.map(({ id }) => id).sort()).toEqual(['r1', 'r2', 'r3']);
  expect(places(restored)).toEqual(places(latest));
  expect(places(await restore({ from, to: path('moved'), basePort: 9001 }))).toEqual(
    latest.replicas.map(({ id }, at) => `${id} 127.0.0.1:${9001 + at}`),
  );
  const remote = latest.replicas.map((replica) => ({ ...replica, address: `${replica.id}.example:1` }));
  const far = await restore({ from, to: path('far'), cluster: { ...latest, replicas: remote } });
  expect(JSON.parse(readFileSync(far.cluster, 'utf8')).replicas).toMatchObject(
    remote.map(({ id, address }) => ({ id, address, certificate: expect.any(String) })),
  );

  const { replicas, as } = await startRestored(restored, openLog);
  const admin = await closing(connectLog(as(cluster.client('admin').key)));
  await admin.members.revokeClient('guest');
  expect((await admin.append('new')).index).toBe(8);
  await replicas[1].ready();
  await replicas[1].close();
  const audited = await verifyCopy({ from: restored.replicas[1].data, cluster: restored.cluster });
  expect(audited.records).toEqual({ first: 1, last: 8 });
});
