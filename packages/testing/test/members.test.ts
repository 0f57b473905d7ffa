// Each change of members, on replicas in this process.
import { expect, test, vi } from 'vitest';
import { connectLog, generateKey } from 'xpaxos';
import { epochOf, idsOf, keepAppending, startLog, valuesOf, votersOf } from './members-support.ts';
import { allCaughtUp, closing, eventually } from './support.ts';

test('a cluster grows to five and shrinks to one, and keeps every record', async () => {
  const { c, replicas, admin, members, standBy } = await startLog();
  const stop = keepAppending(await closing(connectLog(c.client())));
  await standBy('r3');
  await standBy('r4');
  expect((await admin.status()).replicas.slice(3)).toMatchObject([{ role: 'standby' }, { role: 'standby' }]);
  expect(votersOf(await members.promote(['r3', 'r4']))).toEqual(['r0', 'r1', 'r2', 'r3', 'r4']);
  expect(idsOf(await members.remove(['r0', 'r1']))).toEqual(['r2', 'r3', 'r4']);
  expect(await replicas.r0.closed).toMatchObject({ code: 'REMOVED' });
  const file = await members.remove(['r2', 'r3']);
  expect([idsOf(file), epochOf(file)]).toEqual([['r4'], 7]);
  const acknowledged = await stop();
  expect(await valuesOf(replicas.r4.read())).toEqual(acknowledged);
});

test('a dead replica is replaced from a checkpoint, and the primary keeps its role', async () => {
  const { c, replicas, open, admin, members } = await startLog();
  for (let round = 0; round < 10; round++) await admin.append('x'.repeat(40_000));
  await members.lead('r2');
  await replicas.r1.close();
  const { primary } = await admin.status();
  const onProgress = vi.fn();
  const replacing = members.replace('r1', c.newReplica('r3'), { onProgress });
  await eventually(() => expect(onProgress).toHaveBeenCalled());
  expect(onProgress.mock.calls[0][0]).toMatchObject({
    replica: 'r3',
    applied: null,
    problem: expect.stringMatching(/not running/),
  });
  const logger = { entry: vi.fn(), info() {}, warn() {}, error() {} };
  await open('r3', await members.file(), { logger });
  expect(idsOf(await replacing)).toEqual(['r0', 'r2', 'r3']);
  expect(await admin.status()).toMatchObject({ primary, view: 1 });
  expect(logger.entry.mock.calls.map(([{ event }]) => event)).toContain('checkpoint_loaded');

  await replicas[primary].close();
  expect((await admin.append('last')).index).toBe(11);
});

test('a replacement that was interrupted at any step carries on, and a repeat changes nothing', async () => {
  const { c, open, admin, members } = await startLog();
  const r3 = c.newReplica('r3');
  // Timers may fire before the clock says that they are due.
  const [now, began] = [performance.now.bind(performance), performance.now()];
  const slowed = vi.spyOn(performance, 'now').mockImplementation(() => began + 0.9 * (now() - began));
  await expect(
    members.replace('r0', r3, { timeoutMs: 1000 }).finally(() => slowed.mockRestore()),
  ).rejects.toMatchObject({
    code: 'TIMEOUT',
    outcome: 'unknown',
    message: expect.stringMatching(/r3 has not caught up.*repeat/),
  });
  await open('r3', await members.file());
  const stop = new AbortController();
  const stopListening = admin.on('members', () => stop.abort());
  await expect(members.replace('r0', r3, { signal: stop.signal })).rejects.toMatchObject({
    code: 'ABORTED',
    outcome: 'unknown',
  });
  stopListening();
  const between = await members.file();
  expect([votersOf(between), idsOf(between).length]).toEqual([['r1', 'r2', 'r3'], 4]);

  const file = await members.replace('r0', r3);
  expect([idsOf(file), epochOf(file)]).toEqual([['r1', 'r2', 'r3'], 3]);
  for (const repeat of [members.replace('r0', 'r3'), members.remove('r0'), members.add(r3)])
    expect(await repeat).toEqual(file);
});

test.each([
  [3, 'its data'],
  [3, 'an empty disk'],
  [1, 'its data'],
])('one of %i replicas gets a new key, and goes on with %s', async (count, data) => {
  const { c, replicas, open, admin, members } = await startLog({ replicas: count });
  await admin.append('before');
  const made = await generateKey();
  const file = await members.rotate('r0', made);
  expect(JSON.stringify(file)).not.toContain(made.key.secretKey);
  expect(await replicas.r0.closed).toMatchObject({ code: 'REMOVED' });
  await expect(open('r0')).rejects.toMatchObject({ code: 'REMOVED' });

  if (data === 'an empty disk') c.wipe('r0');
  await open('r0', file, { key: made.key });
  await allCaughtUp(admin);
  expect(await members.rotate('r0', made)).toEqual(file);
  await replicas.r1?.close();
  await admin.append('after');
  expect(await valuesOf(replicas.r0.read())).toEqual(['before', 'after']);
});

test('a move reaches everyone, also from a file that was edited first', async () => {
  const { c, replicas, open, members } = await startLog();
  const address = 'elsewhere.invalid:1';
  const cluster = {
    ...c.cluster,
    replicas: c.cluster.replicas.with(0, { ...c.cluster.replicas[0], address }),
  };
  const edited = await closing(connectLog(c.client('admin', cluster)));
  await members.lead('r1');
  const file = await edited.members.move('r0', address);
  expect(await members.move('r0', address)).toMatchObject({ replicas: file.replicas });
  expect(file.replicas.at(-1)).toMatchObject({ id: 'r0', address });

  // Its data knows of the move, though its file does not.
  await replicas.r0.close();
  await open('r0');
  const old = await closing(connectLog(c.client()));
  await old.ready();
  await replicas.r1.close();
  expect((await old.append('x')).index).toBe(1);
});

test('the primary role moves, in the first view of an epoch', async () => {
  const { admin, members } = await startLog();
  for (const primary of ['r2', 'r1', 'r1']) {
    await members.lead(primary);
    expect(await admin.status()).toMatchObject({ primary, view: 1 });
  }
  expect(epochOf(await members.file())).toBe(2);
});

test('a client is admitted with its role, and gets UNAUTHORIZED once it is revoked', async () => {
  const { c, members } = await startLog();
  const [writer, reader] = [await generateKey(), await generateKey()];
  // Each is drafted for the same epoch, and the loser tries again.
  await Promise.all([
    members.addClient({ id: 'writer', ...writer }),
    members.addClient({ id: 'reader', role: 'read-only', ...reader }),
  ]);
  const cluster = await members.file();
  const as = ({ key }) => closing(connectLog({ ...c.client(), cluster, key }));
  const refused = { code: 'UNAUTHORIZED' };
  const log = await as(writer);
  await log.append('one');
  await expect((await as(reader)).append('two')).rejects.toMatchObject(refused);

  const tail = valuesOf(log.tail()).catch((error) => error);
  await members.revokeClient('writer');
  await expect(log.append('three')).rejects.toMatchObject(refused);
  await expect((await as(writer)).append('four')).rejects.toMatchObject(refused);
  expect(await tail).toMatchObject(refused);
  expect(await valuesOf((await as(reader)).read())).toEqual(['one']);
  await expect(members.addClient({ id: 'writer', ...writer })).rejects.toThrow('retired');
});

test('the admin key is replaced by adding one and revoking the other with it', async () => {
  const { c, members } = await startLog({ replicas: 1 });
  await expect(members.revokeClient('admin')).rejects.toThrow('admin is the last admin');
  const { key, publicKey } = await generateKey();
  const cluster = await members.addClient({ id: 'root', role: 'admin', publicKey });
  await expect(members.revokeClient('admin')).rejects.toThrow('cannot revoke itself');
  const root = await closing(connectLog({ ...c.client(), cluster, key }));
  expect((await root.members.revokeClient('admin')).clients.map(({ id }) => id)).toEqual(['client', 'root']);
  await expect(members.revokeClient('client')).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
});
