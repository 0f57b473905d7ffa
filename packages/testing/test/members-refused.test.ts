// The changes of members that are refused, and leave the cluster as it was.
import { expect, test } from 'vitest';
import { connectLog, generateKey, openLog } from 'xpaxos';
import { memoryDisk } from 'xpaxos/testing';
import { newCluster } from '@xpaxos/node/new-cluster';
import { freePorts } from '../../examples/src/harness/ports.ts';
import { epochOf, idsOf, startLog } from './members-support.ts';
import { closing, overriding } from './support.ts';

const SOON = { timeoutMs: 1400 };
const refusal = (code, message) => ({
  code,
  outcome: 'not-applied',
  message: expect.stringMatching(message),
});

test('bad input names its cause', async () => {
  const { c, replicas, members } = await startLog();
  const r3 = c.newReplica('r3');
  await members.add(r3);
  const { publicKey } = await generateKey();
  const fresh = { id: 'r4', address: 'r4.invalid:1', publicKey };
  const [r0] = c.cluster.replicas;
  for (const [call, message, code = 'BAD_CONFIG'] of [
    [() => members.add(), /must be an object/],
    [() => members.add({ ...fresh, id: '../r4' }), /"id" must be 1 to 40/],
    [() => members.add({ ...fresh, address: 'r4.invalid:65536' }), /"address" must be host:port/],
    [() => members.add({ ...fresh, address: 'R0.invalid:1' }), /address of r0.*rotate r0/],
    [() => members.add({ ...fresh, publicKey: '00'.repeat(32) }), /not a sound Ed25519/],
    [() => members.add({ ...fresh, publicKey: c.cluster.clients[0].publicKey }), /already that of client/],
    [() => members.add({ ...fresh, publicKey: r0.publicKey }), /that of r0/],
    [() => members.add({ ...fresh, id: 'admin' }), /id admin is taken/],
    [
      () => members.add({ ...fresh, id: 'r3' }),
      /r3 is a member already, with the address .* and another key.*move r3 r4.invalid:1.*rotate r3/,
      'CONFLICT',
    ],
    [
      () => members.add({ ...r3, address: 'x:1' }),
      /address r3.invalid:1\. .*move r3 x:1`, and then/,
      'CONFLICT',
    ],
    [
      () => members.addClient({ ...c.cluster.clients[0], role: 'admin' }),
      /the role client\. .*revoke-client client.*new key/,
      'CONFLICT',
    ],
    [() => members.add({ ...fresh, standby: false }), /"standby" is not a known field/],
    [() => members.promote(['r3']), /4 replicas would vote/],
    [() => members.promote([]), /at least one/],
    [() => members.remove('r0'), /2 replicas would vote/],
    [() => members.remove(['r0', 'r1', 'r2']), /0 replicas would vote/],
    [() => members.remove('r9'), /no replica "r9". Name one of r0/],
    [() => members.replace('r0', 'r0'), /cannot replace itself/],
    [() => members.replace('r0', 'r1'), /r1 votes already/],
    [() => members.replace('r0', 'r9'), /no replica "r9"/],
    [() => members.replace('r3', fresh), /r3 has no vote/],
    [() => members.rotate('r1', { publicKey: r0.publicKey }), /that of r0/],
    [() => members.move('r1', r0.address), /address of r0/],
    [() => members.move('r1', 7101), /must be host:port/],
    [() => members.lead('r3'), /r3 stands by/],
    [() => members.lead(1), /"id" must be/],
    [() => members.addClient({ id: 'a', role: 'root', publicKey }), /"role" must be/],
    [() => members.addClient({ id: 'a', publicKey: c.cluster.clients[0].publicKey }), /that of client/],
    [() => members.addClient({ id: 'client', publicKey }), /a member already/, 'CONFLICT'],
    [() => members.revokeClient('r0'), /no client "r0"/],
    [() => members.lead('r1', { onProgress: true }), /must be a function/],
    [() => members.lead('r1', { signal: AbortSignal.abort() }), /aborted/, 'ABORTED'],
    [() => replicas.r0.members.lead('r1'), /Only an admin/, 'UNAUTHORIZED'],
  ]) {
    await expect(call(), String(call)).rejects.toMatchObject(refusal(code, message));
  }
  expect(epochOf(await replicas.r0.members.file())).toBe(1);
  expect(idsOf(await members.remove('r3'))).toEqual(['r0', 'r1', 'r2']);
  await expect(members.add(r3)).rejects.toMatchObject(refusal('BAD_CONFIG', /retired/));
});

test('a replica without a certificate, where links are TLS', async () => {
  const { c } = await startLog({ replicas: 1 });
  const cluster = { ...c.cluster, replicas: [{ ...c.cluster.replicas[0], certificate: 'a'.repeat(64) }] };
  const { members } = await closing(connectLog(c.client('admin', cluster)));
  const noCertificate = refusal('BAD_CONFIG', /Links are TLS, and r\d has no "certificate"/);
  await expect(members.add(c.newReplica('r1'))).rejects.toMatchObject(noCertificate);
  await expect(members.rotate('r0', await generateKey())).rejects.toMatchObject(noCertificate);
});

test('an address that plain WebSocket links may not go to', async () => {
  const [port] = await freePorts(1);
  const { cluster, keys } = newCluster([`127.0.0.1:${port}`]);
  await closing(openLog({ cluster, key: keys.get('r0'), storage: memoryDisk().storage() }));
  const { members } = await closing(connectLog({ cluster, key: keys.get('admin') }));
  await expect(members.move('r0', `0.0.0.0:${port}`)).rejects.toMatchObject(
    refusal('BAD_CONFIG', /is not loopback/),
  );
});

test('moves to where nothing listens leave a quorum in reach, and can be undone', async () => {
  const [a, b, c, typo, otherTypo] = (await freePorts(5)).map((port) => `127.0.0.1:${port}`);
  const { cluster, keys } = newCluster([a, b, c]);
  const start = (id) => closing(openLog({ cluster, key: keys.get(id), storage: memoryDisk().storage() }));
  const adminWith = (file) => closing(connectLog({ cluster: file, key: keys.get('admin') }));
  const [, , r2] = await Promise.all(['r0', 'r1', 'r2'].map(start));
  const linked = await adminWith(cluster);
  await linked.ready();
  const file = await linked.members.move('r1', typo);
  // The first still has its link to r1, and the second never gets one.
  const fresh = await adminWith(file);
  const refused = refusal('NO_QUORUM', /1 of 3 voters would work.*r2: No new connection.*move one back/);
  await Promise.all(
    [linked, fresh].map(({ members }) =>
      expect(members.move('r2', otherTypo, SOON)).rejects.toMatchObject(refused),
    ),
  );

  // Now r0 alone is in reach, and commits with r1 over their old link.
  await r2.close();
  await fresh.members.move('r1', b);
  await fresh.append('x');
  await expect
    .poll(async () => (await fresh.status()).replicas.filter(({ problem }) => !problem))
    .toHaveLength(2);
});

test('a lone voter can be moved, and back', async () => {
  const { c, members } = await startLog({ replicas: 1 });
  await members.move('r0', 'elsewhere.invalid:1');
  expect((await members.move('r0', c.cluster.replicas[0].address)).replicas).toEqual(c.cluster.replicas);
});

test('no quorum would be left beside an unreachable replica, or a rotated one', async () => {
  const { replicas, open, members } = await startLog();
  const made = await generateKey();
  const file = await members.rotate('r2', made);
  await replicas.r2.closed;
  const other = await generateKey();
  const calls = [
    [members.rotate('r1', other, SOON), /1 of 3 voters would work.*r1: It is down until.*r2: /],
    [members.remove(['r0', 'r1'], SOON), /0 of 1 voters would work.*r2: .*not running/],
    [members.lead('r2', SOON), /r2 cannot be primary/],
  ];
  await Promise.all(
    calls.map(([call, message]) => expect(call).rejects.toMatchObject(refusal('NO_QUORUM', message))),
  );

  await open('r2', file, { key: made.key });
  expect(epochOf(await members.rotate('r1', other))).toBe(2);
});

test.each([
  ['lags', /r2: It lags/],
  ['is recovering', /r2: It has lost data/],
])('no quorum would be left beside a replica that %s', async (state, message) => {
  let held;
  const slowDisk = (id, { storage, ...options }) => ({
    ...options,
    storage: overriding(storage, {
      append: (...call) =>
        held && id === 'r2' ? held.push(() => storage.append(...call)) : storage.append(...call),
    }),
  });
  const { c, replicas, open, admin, members } = await startLog({}, slowDisk);
  await members.lead('r1');
  const file = await members.lead('r0');
  if (state === 'is recovering') {
    await replicas.r2.close();
    c.wipe('r2');
  }
  held = [];
  if (state === 'is recovering') await open('r2', file);
  await admin.append('x');
  await expect(members.remove(['r0', 'r1'], SOON)).rejects.toMatchObject(refusal('NO_QUORUM', message));

  const appends = held;
  held = undefined;
  for (const append of appends) append();
  expect(idsOf(await members.remove(['r0', 'r1']))).toEqual(['r2']);
});

test('a working voter keeps its key while another may need it to learn the members', async () => {
  const { c, replicas, open, admin, standBy, members } = await startLog();
  await standBy('r3');
  await standBy('r4');
  await replicas.r2.close();
  // It is out of reach for the first polls that ask whether it may go.
  const stop = admin.on('members', () => {
    stop();
    c.cut('r0');
    setTimeout(() => c.mend('r0'), 200);
  });
  await expect(members.replace('r0', 'r3')).rejects.toMatchObject({
    code: 'NO_QUORUM',
    message: expect.stringMatching(/r2 may not know.*key of r0.*Bring r2 back/),
  });
  // One that has never voted is no help to it.
  expect(idsOf(await members.remove('r4'))).toEqual(['r0', 'r1', 'r2', 'r3']);
  await (await open('r2')).ready();
  expect(idsOf(await members.replace('r0', 'r3'))).toEqual(['r1', 'r2', 'r3']);
});

test('a cluster that cannot commit is not changed', async () => {
  const { c, members } = await startLog();
  c.cut('r1');
  c.cut('r2');
  await expect(members.lead('r1', { timeoutMs: 100 })).rejects.toMatchObject(refusal('TIMEOUT', /no quorum/));
});
