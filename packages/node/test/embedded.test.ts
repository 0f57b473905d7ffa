import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { nobleCrypto } from 'xpaxos/noble';
import {
  allCaughtUp,
  clientOf,
  CountingLoad,
  embed,
  fixture,
  newCluster,
  PATIENT,
  until,
  withRole,
} from './support.ts';

test('a replica takes calls in every role, in call order', async () => {
  const cluster = await newCluster(3);
  const replicas = await Promise.all(cluster.ids.map((id) => embed(cluster, id)));
  await Promise.all(replicas.map((replica) => replica.ready(PATIENT)));

  let total = 0;
  for (const role of ['primary', 'follower', 'passive']) {
    const id = withRole(await allCaughtUp(replicas[0]), role);
    const { commands, queries } = replicas.find((replica) => replica.id === id);
    const results = await Promise.all([1, 10, 100].map((amount) => commands.add(amount, PATIENT)));
    expect(results).toEqual([total + 1, total + 11, total + 111]);
    total += 111;
    await expect(commands.add(0.5, PATIENT)).rejects.toMatchObject({ code: 'NOT_AN_INTEGER' });
    expect(await queries.value(undefined, PATIENT)).toBe(total);
  }
});

test('a replica tells of the view that follows a closed primary', async () => {
  const cluster = await newCluster(3);
  const replicas = await Promise.all(cluster.ids.map((id) => embed(cluster, id)));
  const before = await allCaughtUp(replicas[0]);
  const survivor = replicas.find(({ id }) => id !== before.primary);
  const views = [];
  survivor.on('view', (event) => views.push(event));

  await replicas.find(({ id }) => id === before.primary).close();
  expect(await survivor.commands.add(1, PATIENT)).toBe(1);
  const { group } = await until('a view event', () => views.findLast(({ view }) => view > before.view));
  expect(group.toSorted()).toEqual(cluster.ids.filter((id) => id !== before.primary));
});

test('replicas and clients with native and noble crypto make one cluster', async () => {
  const cluster = await newCluster(3);
  await cluster.start(['r1', 'r2']);
  await embed(cluster, 'r0', { crypto: nobleCrypto });
  const [native, noble] = [await clientOf(cluster), await clientOf(cluster, { crypto: nobleCrypto })];
  await allCaughtUp(native);
  const load = new CountingLoad(noble, 4);
  await load.progress();
  // Now every result needs a signature from each backend.
  await cluster.kill(['r1']);
  await load.progress();
  const count = await load.finish();
  expect(await native.commands.add(1, PATIENT)).toBe(count + 1);
});

test('cluster and key may be parsed objects or file URLs', async () => {
  const cluster = await newCluster(1);
  const given = (id, convert) =>
    Object.fromEntries(Object.entries(cluster.as(id)).map(([name, path]) => [name, convert(path)]));
  await embed(
    cluster,
    'r0',
    given('r0', (path) => JSON.parse(readFileSync(path, 'utf8'))),
  );
  const client = await clientOf(cluster, given('client', pathToFileURL));
  expect(await client.commands.add(2, PATIENT)).toBe(2);
});

test('close settles every call and lets the process exit', async () => {
  const cluster = await newCluster(3);
  const program = cluster.node(fixture('open-and-close.js'), cluster.directory);
  await until('the program to end', () => !program.running);
  expect(await program.exited).toEqual({
    code: 0,
    stdout: 'served\nDATA_DIR_LOCKED\nCLOSED CLOSED undefined\n',
    stderr: '',
  });
});
