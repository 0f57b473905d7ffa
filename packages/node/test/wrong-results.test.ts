import { expect, test } from 'vitest';
import { verifyEvidence } from 'xpaxos';
import {
  allCaughtUp,
  CountingLoad,
  faultOf,
  fixture,
  newCluster,
  PATIENT,
  runningCluster,
  until,
  withRole,
} from './support.ts';

async function exposeLiar(role) {
  const { cluster, client } = await runningCluster(3, fixture('corruptible-counter.js'));
  const load = new CountingLoad(client, 16);
  await load.progress();
  const liar = withRole(await allCaughtUp(client), role);
  await client.commands.corrupt(liar, PATIENT);
  return { cluster, client, load, liar, fault: await faultOf(client, liar) };
}

test.each(['primary', 'follower', 'passive'])(
  'the %s returns wrong results: none is accepted, service goes on, and status names it',
  async (role) => {
    const { cluster, load, liar, fault } = await exposeLiar(role);
    await load.progress();
    await load.finish();

    const { code, stdout } = await cluster.xpaxos('client', 'status', '--json', '--timeout', '30s');
    expect(code).toBe(0);
    expect(JSON.parse(stdout).faults).toMatchObject([{ replica: liar, kind: 'divergence' }]);
    expect(verifyEvidence(cluster.file, fault.evidence)).toEqual(fault);
  },
);

test('evidence proves nothing once it is cut, or in another cluster', async () => {
  const { cluster, load, fault } = await exposeLiar('follower');
  await load.finish();
  const other = await newCluster(3);
  const refused = expect.objectContaining({ code: 'BAD_EVIDENCE' });
  expect(() => verifyEvidence(other.file, fault.evidence)).toThrow(refused);
  expect(() => verifyEvidence(cluster.file, fault.evidence.slice(0, -8))).toThrow(refused);
});

test('an admin, and nobody else, pardons a repaired replica, which then serves again', async () => {
  const { cluster, client, load, liar } = await exposeLiar('primary');
  await cluster.kill([liar]);
  await cluster.start([liar], fixture('repaired-counter.js'));
  await allCaughtUp(client);

  const refused = await cluster.xpaxos('client', 'pardon', liar);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/UNAUTHORIZED.*admin/) });
  expect(await cluster.xpaxos('admin', 'pardon', liar)).toMatchObject({ code: 0 });
  await until('the pardon to show', async () => (await client.status()).faults.length === 0);

  await cluster.kill([cluster.ids.find((id) => id !== liar)]);
  await load.progress();
  await load.finish();
});
