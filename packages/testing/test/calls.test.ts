// Commands, queries and watches, on replicas in this process.
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { expect, test, vi } from 'vitest';
import { defineMachine, Rejection } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { clientFor, replicaFor } from './support.ts';

const machine = defineMachine({
  name: 'tally',
  initial: () => ({ value: 0 }),
  schemas: {
    addText: v.object({ amount: v.pipe(v.string(), v.transform(Number)) }),
    times: v.number(),
    late: v.pipeAsync(
      v.any(),
      v.checkAsync(async () => true),
    ),
  },
  commands: {
    add: (state, amount) => (state.value += amount),
    addText: (state, { amount }) => (state.value += amount),
    take(state, amount) {
      if (amount > state.value) throw new Rejection('TOO_FEW', { value: state.value });
      return (state.value -= amount);
    },
    divide: (state) => String(1n / BigInt(state.value)),
    context: (_state, _argument, context) => context,
    promise: (state) => Promise.reject(new Error(String(++state.value))),
    late: (state) => ++state.value,
  },
  queries: {
    value: (state) => state.value,
    times: (state, factor) => state.value * factor,
    isOdd: (state) => state.value % 2 === 1,
    isPast: (_state, time, { now }) => now > time,
    bytes: (state, length) => new Uint8Array(length).fill(state.value),
    context: (_state, _argument, context) => context,
  },
});

async function start(settings = {}) {
  const cluster = memoryCluster(settings);
  const writes = { count: 0 };
  const replicas = await Promise.all(
    cluster.ids.map((id) => {
      const options = cluster.replica(id);
      for (const name of ['append', 'putChunk']) {
        const real = options.storage[name].bind(options.storage);
        options.storage[name] = (...all) => real(...all, writes.count++);
      }
      return replicaFor({ ...options, machine });
    }),
  );
  const client = await clientFor(cluster.client());
  await client.ready();
  return { cluster, replicas, client, writes };
}

test('linearizable queries write nothing, from a new client or from any replica', async () => {
  const { cluster, replicas, client, writes } = await start();
  await client.commands.add(5);
  // Receipts are stored lazily, within Δ.
  await sleep(600);
  writes.count = 0;
  const kinds = new Set();
  for (const handle of [client, await clientFor(cluster.client('admin')), ...replicas]) {
    handle.on('receipt', ({ kind, signers }) => kinds.add(`${kind} ${signers}`));
    const factors = Array.from({ length: 3000 }, (_, at) => at);
    expect(await Promise.all(factors.map((at) => handle.queries.times(at)))).toEqual(
      factors.map((at) => 5 * at),
    );
    const large = await Promise.all(factors.slice(0, 40).map(() => handle.queries.bytes(300_000)));
    expect(large.every((bytes) => bytes.length === 300_000 && bytes[299_999] === 5)).toBe(true);
  }
  expect([writes.count, [...kinds]]).toEqual([0, ['read r0,r1']]);
});

test('calls that are not awaited keep their order, however they fall into turns', async () => {
  const { client, replicas } = await start();
  let sum = 0;
  for (const handle of [client, replicas[2]]) {
    const [calls, expected] = [[], []];
    for (let at = 0; at < 600; at++) {
      const isCommand = (at * at) % 11 < 2;
      calls.push(isCommand ? handle.commands.add(1) : handle.queries.value());
      expected.push(isCommand ? ++sum : sum);
      if (at % 3 === 0) await new Promise(setImmediate);
    }
    expect(await Promise.all(calls)).toEqual(expected);
  }
});

test("a local query sees the handle's own writes, and needs no network", async () => {
  const { cluster, replicas, client } = await start();
  const local = { consistency: 'local' };
  const passive = replicas[2];
  for (let value = 1; value <= 20; value++) {
    const adding = passive.commands.add(1);
    if (value % 2 === 0) await adding;
    expect(await passive.queries.value(undefined, local)).toBe(value);
  }
  cluster.cut('r2');
  await client.commands.add(1);
  expect(await passive.queries.value(undefined, local)).toBe(20);
  expect(await client.queries.value(undefined, local)).toBe(21);
  await expect(passive.queries.value(undefined, { timeoutMs: 100 })).rejects.toMatchObject({
    code: 'TIMEOUT',
  });
  // Neither a call that has been given up nor one that changes nothing holds it back.
  await expect(passive.commands.add(1, { timeoutMs: 1600 })).rejects.toMatchObject({ code: 'TIMEOUT' });
  passive.ready().catch(() => undefined);
  expect(await passive.queries.value(undefined, { ...local, timeoutMs: 1000 })).toBe(20);
  await expect(passive.queries.value(undefined, { consistency: 'stale' })).rejects.toThrow(/"consistency"/);
});

test.each(['client', 'replica'])(
  'a watch on a %s gives the value now, and then each that differs',
  async (kind) => {
    const { cluster, replicas, client } = await start();
    const handle = kind === 'client' ? await clientFor(cluster.client('admin')) : replicas[2];
    await client.commands.add(1);
    const watch = handle.watch('isOdd');
    expect((await watch.next()).value).toBe(true);
    const next = watch.next();
    for (const amount of [2, 2, 1]) await client.commands.add(amount);
    expect((await next).value).toBe(false);
    await replicas[0].close();
    await client.commands.add(1);
    expect((await watch.next()).value).toBe(true);

    const expiry = handle.watch('isPast', Date.now() + 500);
    expect([(await expiry.next()).value, (await expiry.next()).value]).toEqual([false, true]);
    await expect(handle.watch('nothing').next()).rejects.toMatchObject({ code: 'MACHINE_MISMATCH' });
  },
);

test('an id gives the first result or Rejection to any key, until idWindow has passed', async () => {
  const { client, replicas } = await start({ idWindow: 2000 });
  const repeats = [client, client, ...replicas].map((handle) => handle.commands.add(3, { id: 'a' }));
  expect(await Promise.all(repeats)).toEqual([3, 3, 3, 3, 3]);
  for (const other of [client.commands.add(4, { id: 'a' }), client.commands.take(3, { id: 'a' })])
    await expect(other).rejects.toMatchObject({ code: 'ID_CONFLICT', outcome: 'not-applied' });
  const refused = { code: 'TOO_FEW', details: { value: 3 } };
  await expect(client.commands.take(5, { id: 7 })).rejects.toMatchObject(refused);
  await client.commands.add(10);
  await expect(replicas[1].commands.take(5, { id: '7' })).rejects.toMatchObject(refused);
  await vi.waitUntil(async () => (await client.commands.add(3, { id: 'a' })) === 16, { timeout: 10_000 });
  await expect(client.queries.value(undefined, { id: 'q' })).rejects.toThrow(/no option "id"/);
});

test('a call that failed in the machine leaves its id free', async () => {
  const { client } = await start();
  await expect(client.commands.divide(undefined, { id: 'a' })).rejects.toMatchObject({
    code: 'MACHINE_FAILED',
  });
  await client.commands.add(1);
  expect(await client.commands.divide(undefined, { id: 'a' })).toBe('1');
});

test('a schema checks and converts the argument on the replicas', async () => {
  const { client } = await start();
  expect(await client.commands.addText({ amount: '4' })).toBe(4);
  await expect(client.commands.addText({ amount: 4 })).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    details: { issues: [{ path: ['amount'], message: expect.stringContaining('string') }] },
  });
  await expect(client.queries.times('2')).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  expect(() => defineMachine({ ...machine, schemas: { ad: v.number() } })).toThrow(/schemas.ad is for no/);
  expect(() => defineMachine({ ...machine, schemas: { add: Number } })).toThrow(/Standard Schema/);
});

test('a handler or schema that returns a promise fails, changes nothing and rejects nowhere', async () => {
  const { client } = await start();
  for (const name of ['promise', 'late'])
    await expect(client.commands[name]()).rejects.toMatchObject({ code: 'MACHINE_FAILED' });
  expect(await client.queries.value()).toBe(0);
});

test('the context names the caller, and a query gets a current time', async () => {
  const { client, replicas } = await start();
  const first = await client.commands.context();
  expect(first).toMatchObject({ index: 1, generation: 1, caller: { id: 'client', role: 'client' } });
  await sleep(50);
  for (const consistency of ['linearizable', 'local']) {
    const seen = await replicas[1].queries.context(undefined, { consistency });
    expect(seen).toMatchObject({ index: 1, caller: { id: 'r1', role: 'replica' } });
    expect(seen.now).toBeGreaterThan(first.now + 40);
  }
});

test("the cluster file can forbid commands under a replica's key", async () => {
  const { client, replicas } = await start({ replicaCommands: false });
  await client.commands.add(1, { id: 'a' });
  for (const options of [{}, { id: 'a' }])
    await expect(replicas[0].commands.add(1, options)).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  await replicas[0].ready();
  expect(await replicas[0].queries.value()).toBe(1);
});

test('closing settles every kind of call that is under way', async () => {
  const { cluster, replicas } = await start();
  const [primary] = replicas;
  cluster.cut('r0');
  const calls = Promise.allSettled([
    primary.queries.value(),
    primary.commands.add(1),
    primary.queries.value(undefined, { consistency: 'local' }),
    primary.watch('value').next(),
    primary.ready(),
    primary.status(),
  ]);
  await sleep(20);
  await primary.close();
  expect((await calls).map(({ reason }) => reason?.code)).toEqual(Array(6).fill('CLOSED'));
});

test('a read-only key may query and watch, and no more', async () => {
  const cluster = memoryCluster();
  const reader = cluster.client();
  Object.assign(cluster.cluster.clients[0], { role: 'read-only' });
  await Promise.all(cluster.ids.map((id) => replicaFor({ ...cluster.replica(id), machine })));
  const client = await clientFor(reader);
  await (await clientFor(cluster.client('admin'))).commands.add(2);
  // Made together, the query goes through the log with the command.
  const [adding, value] = await Promise.allSettled([client.commands.add(1), client.queries.value()]);
  expect([adding.reason.code, adding.reason.outcome, value.value]).toEqual([
    'UNAUTHORIZED',
    'not-applied',
    2,
  ]);
  expect((await client.watch('value').next()).value).toBe(2);
  expect((await client.queries.context()).caller).toEqual({ id: 'client', role: 'read-only' });
  await expect(client.pardon('r0')).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
});

test('a pardon waits for replicas that are about to be dialed again', async () => {
  const { cluster, replicas } = await start();
  const admin = await clientFor(cluster.client('admin'));
  await Promise.all(replicas.slice(1).map((replica) => replica.close()));
  expect((await admin.status({ timeoutMs: 100 })).canCommit).toBe(false);
  const pardoned = admin.pardon('r0').catch(({ message }) => message);
  await sleep(50);
  await replicaFor({ ...cluster.replica('r1'), machine });
  expect(await pardoned).toBeUndefined();
});

test("a client's logger hears once of a replica that it cannot reach, and may throw", async () => {
  const { cluster, replicas } = await start();
  await replicas[2].close();
  const entry = vi.fn(() => expect.unreachable());
  const client = await clientFor({ ...cluster.client(), logger: { ...console, entry } });
  expect(await client.commands.add(1)).toBe(1);
  await sleep(300);
  expect(entry.mock.calls).toMatchObject([[{ event: 'peer_unreachable', fields: { peer: 'r2' } }]]);
});

test('printing a handle sends no call', async () => {
  const { client } = await start();
  const kinds = [];
  client.on('receipt', ({ kind }) => kinds.push(kind));
  expect([JSON.stringify(client.commands), `${client.queries}`]).toEqual(['{}', '[calls]']);
  await client.queries.value();
  await vi.waitUntil(() => kinds.length > 0);
  expect(kinds).toEqual(['read']);
  expect(() => defineMachine({ ...machine, queries: { toJSON: () => 1 } })).toThrow(/rename queries.toJSON/);
  expect(() => client.on('view')).toThrow(/"listener" must be a function/);
});

test('a logger that throws stops no replica, and bad options are refused at once', async () => {
  const cluster = memoryCluster({ replicas: 1 });
  const open = (options) => replicaFor({ ...cluster.replica('r0'), machine, ...options });
  await expect(open({ logger: console.log })).rejects.toThrow(/"logger" must have/);
  await expect(open({ retain: { ms: 1000 } })).rejects.toThrow(/"retain".*cluster file/);
  await expect(open({ dataDir: 'x' })).rejects.toThrow(/no option "dataDir"/);
  const fail = vi.fn(() => JSON.parse('{'));
  const replica = await open({ logger: { info: fail, warn: fail, error: fail } });
  expect(await replica.commands.add(1)).toBe(1);
  expect(fail).toHaveBeenCalled();
});
