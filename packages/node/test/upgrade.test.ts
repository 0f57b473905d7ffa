import { expect, test } from 'vitest';
import { fixture, PATIENT, runningCluster } from './support.ts';

test('xpaxos upgrade switches the machine once every replica has been restarted with it', async () => {
  const { cluster, client } = await runningCluster(3);
  const restart = async (id) => {
    await cluster.replica(id).kill('SIGTERM');
    await cluster.start([id], fixture('counter-in-tenths.js'));
    return client.commands.add(1, PATIENT);
  };
  expect([await restart('r0'), await restart('r1')]).toEqual([1, 2]);
  const refusal = expect.stringMatching(/MACHINE_MISMATCH.*r2 holds only version 1/);
  expect(await cluster.xpaxos('admin', 'upgrade')).toMatchObject({ code: 1, stderr: refusal });
  expect(await restart('r2')).toBe(3);

  const stdout = 'Upgraded from version 1 to 2.\n';
  expect(await cluster.xpaxos('admin', 'upgrade')).toMatchObject({ code: 0, stdout });
  expect(await client.commands.add(1, PATIENT)).toBe(40);
  expect((await cluster.xpaxos('client', 'status')).stdout).toMatch(
    /primary.*counter v2 \(holds 1, 2; needs/,
  );
});
