// What machines are promised, on real processes and files.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  allCaughtUp,
  clientOf,
  fixture,
  newCluster,
  OFTEN,
  PATIENT,
  runningCluster,
  until,
} from './support.ts';

async function restartAll(cluster, ...serve) {
  await cluster.kill(cluster.ids);
  await cluster.start(cluster.ids, ...serve);
}

async function problemMatching(client, pattern) {
  return await until(`status to say ${pattern}`, async () => {
    const { replicas } = await client.status({ timeoutMs: 900 });
    return replicas.find(({ problem = '' }) => pattern.test(problem))?.problem;
  });
}

test('a transfer that throws changes nothing, and an object in two Maps is still one after a restore', async () => {
  const { cluster, client } = await runningCluster(3, fixture('bank.js'), OFTEN);
  const { commands, queries } = client;
  for (const name of ['a', 'b']) await commands.open({ name, balance: 10n }, PATIENT);
  const before = await queries.all(undefined, PATIENT);
  for (let entries = 0; entries < 30; entries++) {
    const overdrawn = commands.transfer({ from: 'a', to: 'b', amount: 11n }, PATIENT);
    await expect(overdrawn).rejects.toMatchObject({ code: 'MACHINE_FAILED', outcome: 'not-applied' });
  }
  await restartAll(cluster, fixture('bank.js'));
  expect(await queries.all(undefined, PATIENT)).toEqual(before);
  await commands.transfer({ from: 'a', to: 'b', amount: 3n }, PATIENT);
  expect(await queries.balances(undefined, PATIENT)).toEqual([7n, 13n]);
});

test('state in files of the machine reaches a wiped replica through its snapshot', async () => {
  const cluster = await newCluster(3);
  cluster.configure(OFTEN);
  const machines = new URL('../../examples/src/recent-values.js', import.meta.url);
  const start = (id) => {
    const [file, state] = [`${id}.mjs`, `${id}-state`].map((name) => join(cluster.directory, name));
    const made = `recentValuesOnDisk(2500, ${JSON.stringify(state)})`;
    writeFileSync(file, `import { recentValuesOnDisk } from '${machines}';\nexport default ${made};`);
    return cluster.start([id], file);
  };
  await Promise.all(cluster.ids.map(start));
  const client = await clientOf(cluster);
  const valueAt = (index) => new Uint8Array(Buffer.alloc(1024, `${index} `));
  const count = 30_000;
  await Promise.all(
    Array.from({ length: count }, (_, index) => client.commands.write(valueAt(index), PATIENT)),
  );

  await cluster.kill(['r2']);
  for (const name of ['r2', 'r2-state']) rmSync(join(cluster.directory, name), { recursive: true });
  await start('r2');
  await allCaughtUp(client);
  expect(cluster.replica('r2').output.stderr).toMatch(/Fetching the checkpoint at position \d+, of 4 chunks/);
  await cluster.kill(['r0']);
  const kept = Array.from({ length: 2500 }, (_, age) => count - 1 - age);
  const values = await Promise.all(kept.map((index) => client.queries.get(index, PATIENT)));
  expect(Buffer.concat(values).equals(Buffer.concat(kept.map(valueAt)))).toBe(true);
});

test('a random result is reported with its position and operation, and fixed code lets the cluster go on', async () => {
  const { cluster, client } = await runningCluster(3, fixture('dice.js'));
  const observer = await clientOf(cluster);
  const { replicas } = await allCaughtUp(observer);
  const position = Math.max(...replicas.map(({ applied }) => applied)) + 1;
  const rolled = client.commands.roll(undefined, { timeoutMs: 90_000 });
  await until('a replica to log it', () => cluster.logs().includes('different results at position'));
  expect(await problemMatching(observer, /not deterministic/)).toContain(
    `at position ${position}, for the operation "roll" from client`,
  );

  await restartAll(cluster, fixture('fixed-dice.js'));
  expect(await rolled).toBe(4);
  expect((await allCaughtUp(observer)).faults).toEqual([]);
});

test('results that fixed code cannot reproduce stop the cluster until they are waived', async () => {
  const { cluster, client } = await runningCluster(3, fixture('dice.js'));
  expect(await client.commands.salt(undefined, PATIENT)).toBe('by chance');
  await allCaughtUp(client);
  await Promise.all(cluster.ids.map((id) => cluster.replica(id).kill('SIGTERM')));
  await cluster.start(cluster.ids, fixture('fixed-dice.js'));
  await problemMatching(client, /machine code differs/);
  expect((await client.status({ timeoutMs: 2000 })).canCommit).toBe(false);

  await restartAll(cluster, fixture('fixed-dice.js'), '--accept-new-results');
  expect(await client.queries.salt(undefined, PATIENT)).toBe('fixed');
  await allCaughtUp(client);
  await Promise.all(cluster.ids.map((id) => cluster.replica(id).kill('SIGTERM')));
  await cluster.start(cluster.ids, fixture('fixed-dice.js'));
  expect(await client.queries.salt(undefined, PATIENT)).toBe('fixed');
});
