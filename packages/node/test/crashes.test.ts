import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allCaughtUp, clientOf, CountingLoad, PATIENT, runningCluster, withRole } from './support.ts';

const IN_FLIGHT = 16;

async function loseAndRestart(cluster, client, load, victims) {
  await load.progress();
  await cluster.kill(victims);
  await load.progress();
  const { replicas } = await client.status();
  expect(replicas.filter(({ role }) => role === 'unreachable').map(({ id }) => id)).toEqual(victims);
  await cluster.start(victims);
  await allCaughtUp(client);
}

async function expectExactCount(client, load) {
  expect(await load.finish()).toBeGreaterThan(IN_FLIGHT);
  expect((await allCaughtUp(client)).faults).toEqual([]);
}

test('n = 3: killing any replica, in any role, loses and repeats nothing', async () => {
  const { cluster, client } = await runningCluster(3);
  const load = new CountingLoad(client, IN_FLIGHT);
  for (const id of cluster.ids) await loseAndRestart(cluster, client, load, [id]);
  for (const role of ['primary', 'follower', 'passive']) {
    await loseAndRestart(cluster, client, load, [withRole(await allCaughtUp(client), role)]);
  }
  await expectExactCount(client, load);
});

test('n = 5: killing any two replicas loses and repeats nothing', async () => {
  const { cluster, client } = await runningCluster(5);
  const load = new CountingLoad(client, IN_FLIGHT);
  await allCaughtUp(client);
  const pairs = cluster.ids.flatMap((a, index) => cluster.ids.slice(index + 1).map((b) => [a, b]));
  expect(pairs).toHaveLength(10);
  for (const pair of pairs) await loseAndRestart(cluster, client, load, pair);
  await expectExactCount(client, load);
}, 240_000);

test.each([1, 3, 5])('n = %i: calls in flight outlast the death of every replica', async (n) => {
  const { cluster, client } = await runningCluster(n);
  const load = new CountingLoad(client, IN_FLIGHT);
  for (let round = 0; round < 2; round++) {
    await load.progress();
    await cluster.kill(cluster.ids);
    await cluster.start(cluster.ids);
  }
  await load.progress();
  await expectExactCount(client, load);
});

test.each([3, 5])(
  'n = %i: all die, the client too, and any t+1 bring back what was acknowledged',
  async (n) => {
    const { cluster, client } = await runningCluster(n);
    const primary = (await allCaughtUp(client)).primary;
    await Promise.all(Array.from({ length: 500 }, () => client.commands.add(1, PATIENT)));
    await cluster.kill(cluster.ids);
    await client.close();

    await cluster.start(cluster.ids.filter((id) => id !== primary).slice(-(n + 1) / 2));
    expect(await (await clientOf(cluster)).queries.value(undefined, PATIENT)).toBe(500);
  },
);

test('n = 7 commits, also without its primary and two followers', async () => {
  const { cluster, client } = await runningCluster(7);
  const { replicas, primary } = await allCaughtUp(client);
  const load = new CountingLoad(client, IN_FLIGHT);
  await load.progress();
  const followers = replicas.filter(({ role }) => role === 'follower').map(({ id }) => id);
  expect(followers).toHaveLength(3);
  await cluster.kill([primary, ...followers.slice(1)]);
  await load.progress();
  expect(await load.finish()).toBeGreaterThan(IN_FLIGHT);
});

test('a replica whose data directory was wiped recovers, and can then stand in for another', async () => {
  const { cluster, client } = await runningCluster(3);
  const load = new CountingLoad(client, IN_FLIGHT);
  await load.progress();
  const wiped = (await allCaughtUp(client)).primary;
  await cluster.kill([wiped]);
  rmSync(cluster.data(wiped), { recursive: true });
  await cluster.start([wiped]);
  await allCaughtUp(client);

  await loseAndRestart(cluster, client, load, [cluster.ids.find((id) => id !== wiped)]);
  expect(await load.finish()).toBeGreaterThan(IN_FLIGHT);
  // Its loss is proven only if it reports before it learns that the cluster was founded.
  for (const fault of (await client.status()).faults) {
    expect(fault).toMatchObject({ replica: wiped, kind: 'state-loss' });
  }
});
