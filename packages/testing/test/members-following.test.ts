// What holds an old cluster file, or an old proof, while the members change.
import { expect, test, vi } from 'vitest';
import { connectLog, defineMachine, generateKey, verifyEvidence, verifyReceipt } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { faultOf } from '../../examples/src/harness/conditions.ts';
import { epochOf, keepAppending, startLog, valuesOf } from './members-support.ts';
import { allCaughtUp, clientFor, closing, replicaFor } from './support.ts';

test('tails go on without a gap or a repeat while every replica is replaced, and receipts stay good', async () => {
  const { c, replicas, admin, members, standBy } = await startLog();
  const log = await closing(connectLog(c.client()));
  const first = { value: 'first', ...(await log.append('first')) };
  const early = await log.receipt(1);
  const tailed = [[], []];
  const follow = async (handle, values) => {
    for await (const { value } of handle.tail({ from: 2 }))
      if (values.push(value) && value === 'last') return;
  };
  const tails = [follow(log, tailed[0])];
  const stop = keepAppending(log);
  for (const [old, next] of [
    ['r0', 'r3'],
    ['r1', 'r4'],
    ['r2', 'r5'],
  ]) {
    await standBy(next);
    if (next === 'r3') tails.push(follow(replicas.r3, tailed[1]));
    await members.replace(old, next);
  }
  const expected = [...(await stop()).slice(1), 'last'];
  await log.append('last');
  await Promise.all(tails);
  expect(tailed).toEqual([expected, expected]);

  const late = await admin.receipt(1);
  for (const file of [c.cluster, await members.file()]) {
    for (const receipt of [early, late]) expect(verifyReceipt(file, receipt)).toMatchObject(first);
  }
  expect(() => verifyReceipt(memoryCluster().cluster, late)).toThrow('proves no record');
  const stranded = await closing(connectLog(c.client()));
  await expect(stranded.append('x', { timeoutMs: 50 })).rejects.toThrow('get the new cluster file');
});

test('a client and an admin follow from a file in which one replica is still right', async () => {
  const { c, open, replicas, members } = await startLog();
  for (const id of ['r0', 'r1']) {
    const { key, publicKey } = await generateKey();
    const file = await members.rotate(id, { publicKey });
    await replicas[id].closed;
    await open(id, file, { key });
  }
  const log = await closing(connectLog(c.client()));
  const heard = vi.fn();
  log.on('members', heard);
  expect((await log.append('x')).index).toBe(1);
  expect(heard).toHaveBeenLastCalledWith(await members.file());
  const admin = await closing(connectLog(c.client('admin')));
  expect(epochOf(await admin.members.revokeClient('client'))).toBe(3);
});

test('a replica that slept through changes follows, and all restart with the founding file', async () => {
  const { c, replicas, open, admin, members, standBy } = await startLog();
  await replicas.r2.close();
  const joined = await members.add(c.newReplica('r3'));
  await open('r3', joined);
  // The vote is handed over, and r0 stays until r2 is back.
  await expect(members.replace('r0', 'r3')).rejects.toMatchObject({ code: 'NO_QUORUM' });
  await standBy('r4');
  await admin.append('one');
  await open('r2');
  await allCaughtUp(admin);
  await members.replace('r0', 'r3');
  await replicas.r0.closed;

  await Promise.all(Object.values(replicas).map((replica) => replica.close()));
  await Promise.all([open('r2'), open('r3', joined)]);
  await admin.append('two');
  expect(await valuesOf(replicas.r2.read())).toEqual(['one', 'two']);
  await expect(open('r0')).rejects.toMatchObject({ code: 'REMOVED' });
});

test('a convicted replica is replaced under a watch, and its evidence holds under every file', async () => {
  const c = memoryCluster();
  const open = (id, file?) => {
    const machine = defineMachine({
      name: 'tally',
      initial: () => ({ total: 0 }),
      commands: { add: (state, { liar }) => ++state.total + (liar === id ? 1 : 0) },
      queries: { total: (state) => state.total },
    });
    return replicaFor({ ...c.replica(id, file), machine });
  };
  await Promise.all(c.ids.map((id) => open(id)));
  const admin = await clientFor(c.client('admin'));
  const watch = (await clientFor(c.client())).watch('total');
  const seen = [(await watch.next()).value];
  const count = async (liar?) => {
    const next = watch.next();
    await admin.commands.add({ liar });
    seen.push((await next).value);
  };
  const joined = await admin.members.add(c.newReplica('r3'));
  await open('r3', joined);
  await count('r1');
  const fault = await faultOf(admin, 'r1');
  const pending = watch.next();
  const replaced = await admin.members.replace('r1', 'r3');
  await admin.commands.add({});
  seen.push((await pending).value);
  await count();

  expect(seen).toEqual([0, 1, 2, 3]);
  expect(fault).toMatchObject({ epoch: 1, kind: 'divergence' });
  for (const file of [c.cluster, joined, replaced])
    expect(verifyEvidence(file, fault.evidence)).toEqual(fault);
  expect((await admin.status()).faults).toEqual([]);
});

test('a file whose history was tampered with is refused', async () => {
  const { c, members } = await startLog({ replicas: 1 });
  await members.add(c.newReplica('r1'));
  const file = await members.revokeClient('client');
  const { history, replicas, clients } = file;
  const [first, second] = history.changes;
  const flipped = second.replace(/.(?=.{20}$)/, (digit) => (digit === '0' ? '1' : '0'));
  const { publicKey } = await generateKey();
  const altered = /"history.changes\[\d\]" is altered/;
  const astray = /not those that its "history" leads to/;
  for (const [changes, problem] of [
    [{ history: { ...history, changes: [first, flipped] } }, altered],
    [{ history: { ...history, changes: [second, first] } }, altered],
    [{ history: { ...history, changes: [second] } }, altered],
    [{ history: { ...history, changes: [first, 'zz'] } }, /must be hex digits/],
    [{ history: { ...history, replicas: [{ ...replicas[0], publicKey }] } }, altered],
    [{ history: { ...history, changes: [first] } }, astray],
    [{ clients: [...clients, { id: 'extra', role: 'admin', publicKey }] }, astray],
    [{ replicas: replicas.with(1, { ...replicas[1], publicKey }) }, astray],
    [{ history: undefined }, /stands by that no change added/],
  ]) {
    await expect(connectLog(c.client('admin', { ...file, ...changes }))).rejects.toThrow(problem);
  }
});
