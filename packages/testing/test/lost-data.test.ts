// Replicas that are started without their data, and cannot simply recover.
import { expect, test, vi } from 'vitest';
import { generateKey, openLog } from 'xpaxos';
import { memoryDisk } from 'xpaxos/testing';
import { appendEach, SMALL } from './backup-support.ts';
import { startLog, valuesOf } from './members-support.ts';
import { closing, eventually } from './support.ts';

const statusSays = (handle, expected) =>
  eventually(async () => expect(await handle.status({ timeoutMs: 450 })).toMatchObject(expected));

/** Writes 30 records, and then starts every replica on an empty disk. */
async function foundTwice() {
  const log = await startLog({ checkpointBytes: SMALL.checkpointBytes });
  const { c, replicas, open, admin } = log;
  await appendEach(admin, 30);
  await eventually(async () => expect(await replicas.r2.lastIndex({ consistency: 'local' })).toBe(30));
  for (const handle of [admin, replicas.r2, replicas.r0, replicas.r1]) await handle.close();
  const disks = Object.fromEntries(c.ids.map((id) => [id, memoryDisk()]));
  const openSecond = (id) => open(id, undefined, { storage: disks[id].storage() });
  await Promise.all(c.ids.map(openSecond));
  return { ...log, openSecond };
}

test('two foundings keep their histories apart, and the one with a majority serves', async () => {
  const { replicas, open, openSecond } = await foundTwice();
  expect(await replicas.r2.append('other')).toMatchObject({ index: 1 });
  await replicas.r2.ready();
  const warn = vi.fn();
  await replicas.r0.close();
  await open('r0', undefined, { logger: { info() {}, warn, error: warn } });
  await eventually(() => expect(warn).toHaveBeenCalledWith(expect.stringMatching(/another history/)));
  await expect(replicas.r0.append('x', { timeoutMs: 200 })).rejects.toThrow('another history');
  expect(await replicas.r1.append('more')).toMatchObject({ index: 2 });

  await replicas.r1.close();
  await open('r1');
  expect(await replicas.r1.append('first history')).toMatchObject({ index: 31 });
  expect(await replicas.r1.status()).toMatchObject({ canCommit: true, faults: [] });

  await replicas.r1.close();
  await openSecond('r1');
  expect(await valuesOf(replicas.r1.read())).toEqual(['other', 'more']);
});

test('a replica with records stops before it follows a founding that has none', async () => {
  const { replicas, open } = await foundTwice();
  const viewAfter = (view) =>
    new Promise((resolve) => replicas.r1.on('view', (event) => event.view > view && resolve(event)));
  await viewAfter(0);
  await Promise.all([viewAfter(1), replicas.r0.close()]);
  expect(await (await open('r0')).closed).toMatchObject({
    code: 'ANARCHY',
    message: expect.stringContaining('empty directories'),
  });
});

test('status says when a majority has lost its data', async () => {
  const { c, replicas, open, admin } = await startLog(SMALL);
  await replicas.r2.ready();
  for (const id of ['r0', 'r1']) await replicas[id].close();
  for (const id of ['r0', 'r1']) c.wipe(id);
  for (const id of ['r0', 'r1']) await open(id);
  await statusSays(admin, {
    canCommit: false,
    problem: expect.stringMatching(/^r0, r1 have lost their data.*xpaxos restore/),
  });
});

test('status names a replica whose cluster file is too old for it to reach a peer', async () => {
  const { c, replicas, open, admin, members } = await startLog(SMALL);
  for (const id of ['r1', 'r2']) {
    const made = await generateKey();
    const file = await members.rotate(id, made);
    await replicas[id].closed;
    await (await open(id, file, { key: made.key })).ready();
  }
  await replicas.r0.close();
  c.wipe('r0');
  await closing(openLog(c.replica('r0', c.cluster)));
  const problem = expect.stringMatching(/epoch 0, and the cluster in epoch 2.*present cluster file/);
  await statusSays(admin, {
    replicas: expect.arrayContaining([expect.objectContaining({ id: 'r0', problem })]),
  });
});
