// Replicas that are stopped with SIGSTOP: they hold their links, and read nothing.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import {
  allCaughtUp,
  clientOf,
  fixture,
  memoryMiB,
  newCluster,
  PATIENT,
  runningCluster,
  withRole,
} from './support.ts';

const MIB = 2 ** 20;

const signal = (cluster, id, name) => void cluster.replica(id).kill(name);

test('a primary that was paused never gives the old value', async () => {
  const { cluster, client } = await runningCluster(3);
  const reader = await clientOf(cluster);
  for (let value = 1; value <= 2; value++) {
    const { primary } = await allCaughtUp(reader);
    signal(cluster, primary, 'SIGSTOP');
    await client.commands.add(1, PATIENT);
    // New clients know no view, so they ask the paused one too.
    const readers = [reader, await clientOf(cluster)];
    const reads = readers.map((each) => each.queries.value(undefined, PATIENT));
    signal(cluster, primary, 'SIGCONT');
    expect(await Promise.all(reads)).toEqual([value, value]);
  }
});

test('a peer that stops reading under the largest operations costs the others bounded memory', async () => {
  const { cluster, client } = await runningCluster(3, fixture('register.js'));
  const status = await allCaughtUp(client);
  signal(cluster, withRole(status, 'passive'), 'SIGSTOP');
  const value = new Uint8Array(5 * MIB - 100);
  const samples = [];
  for (let count = 0; count < 100; count++) {
    await client.commands.drop(value.fill(count), PATIENT);
    samples.push(
      Math.max(...['primary', 'follower'].map((role) => memoryMiB(cluster, withRole(status, role)))),
    );
  }
  // Half a gigabyte has gone by, and half of it since the middle.
  expect(Math.max(...samples.slice(50)) - Math.max(...samples.slice(0, 50))).toBeLessThan(100);
  signal(cluster, withRole(status, 'passive'), 'SIGCONT');
  await allCaughtUp(client);
});

test('with no quorum, callers who keep retrying are pushed back and memory levels off', async () => {
  const cluster = await newCluster(3);
  await cluster.start(cluster.ids, fixture('register.js'));
  const client = await clientOf(cluster);
  const { primary } = await allCaughtUp(client);
  for (const id of cluster.ids) if (id !== primary) signal(cluster, id, 'SIGSTOP');
  const value = new Uint8Array(4 * MIB);
  const codes = new Set();
  const samples = [];
  for (let round = 0; round < 8; round++) {
    const calls = Array.from({ length: 80 }, () => client.commands.drop(value, { timeoutMs: 100 }));
    for (const { reason } of await Promise.allSettled(calls)) codes.add(reason.code);
    await sleep(200);
    samples.push(memoryMiB(cluster, primary));
  }
  expect([...codes].sort()).toEqual(['OVERLOADED', 'TIMEOUT']);
  expect(samples.at(-1) - samples[3]).toBeLessThan(64);
  for (const id of cluster.ids) signal(cluster, id, 'SIGCONT');
  await client.commands.drop(1, PATIENT);
});
