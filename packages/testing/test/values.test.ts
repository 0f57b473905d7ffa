// Values go through the public API and real replicas: each comes back exactly, or is refused.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineMachine, Rejection } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { REFUSED, show, values } from '../../core/src/wire/test/generators.ts';
import { allCaughtUp, clientFor, eventually, replicaFor } from './support.ts';

const awkward = () => [
  JSON.parse('{"__proto__":{"admin":true},"constructor":1}'),
  new Map([['__proto__', Object.setPrototypeOf(JSON.parse('{"__proto__":null}'), null)]]),
  [-0, 0, NaN, new Date(NaN)],
  { '\ud800': '\udc00\ud800', '\ufeff': '\ufeffa' },
  [2n ** 64n, -(7n ** 20_000n), 0n],
  ...[undefined, null, '', [], {}, new Map(), new Set(), new Uint8Array(), { '': undefined }],
];

/** Ways to hold a value, each with the step that it adds to the path. */
const HOLDERS = [
  ['[1]', (value, beside) => [beside, value]],
  ['.inner', (value, beside) => ({ beside, inner: value })],
  ['.__proto__', (value) => Object.fromEntries([['__proto__', value]])],
  ['.get("k")', (value) => new Map([['k', value]])],
  ['<member 0>', (value) => new Set([value])],
];

/** A recipe for a value that holds an unsupported one. It can be sent, so that a handler can follow it. */
const recipes = fc.record({
  flaw: fc.nat(REFUSED.length - 1),
  holders: fc.array(fc.nat(HOLDERS.length - 1), { maxLength: 3 }),
  beside: values,
});
const EVERY_FLAW = REFUSED.map((_, flaw) => [{ flaw, holders: [], beside: 0 }]);
const build = ({ flaw, holders, beside }) =>
  holders.reduceRight((value, holder) => HOLDERS[holder][1](value, beside), REFUSED[flaw][1]);
const stepsOf = ({ holders }) => holders.map((holder) => HOLDERS[holder][0]).join('');
const pathOf = (recipe) => stepsOf(recipe) + REFUSED[recipe.flaw][0].split(':')[0];
const isCycle = ({ flaw }) => REFUSED[flaw][0].includes('contains itself');

/** `seen` gets what the handlers of one replica were given. */
const shelf = (seen = []) =>
  defineMachine({
    name: 'shelf',
    initial: () => ({ items: [], last: null }),
    commands: {
      put(state, value) {
        seen.push(show(value));
        state.items.push(value);
        return value;
      },
      reject(_state, details) {
        throw new Rejection('AS_ASKED', details);
      },
      tie(state) {
        state.last = { items: state.items, state };
      },
      returnFlawed: (state, recipe) => ((state.last = 'changed'), build(recipe)),
      rejectFlawed(_state, recipe) {
        throw new Rejection('AS_ASKED', build(recipe));
      },
      storeFlawed: (state, recipe) => void (state.last = build(recipe)),
      index: (_state, _padding, { index }) => index,
    },
    queries: {
      echo: (_state, value) => value,
      item: ({ items }, at) => items.at(at),
      last: ({ last }) => last,
      isTied: (state) => state.last.state === state && state.last.items === state.items,
    },
  });

async function start(c, id) {
  const [seen, lines] = [[], []];
  const log = (line) => lines.push(line);
  const logger = { info: log, warn: log, error: log };
  return { seen, lines, handle: await replicaFor({ ...c.replica(id), machine: shelf(seen), logger }) };
}

async function running(settings) {
  const c = memoryCluster({ checkpointBytes: 16_384, ...settings });
  const replicas = await Promise.all(c.ids.map((id) => start(c, id)));
  return { c, replicas, client: await clientFor(c.client()) };
}

const errorOf = (call) =>
  call.then(
    (value) => expect.fail(`it returned ${show(value)}`),
    (error) => error,
  );

/** Changes every byte array and container that a value leads to. */
function spoil(value) {
  if (typeof value !== 'object' || value === null) return;
  if (value instanceof Uint8Array) return void value.fill(0xee);
  if (value instanceof Date) return void value.setTime(1);
  const isCollection = value instanceof Map || value instanceof Set;
  for (const inner of isCollection ? [...value.entries()].flat() : Object.values(value)) spoil(inner);
  if (isCollection) value.clear();
  else value[0] = 'spoiled';
}

test('a value comes back exactly as an argument, a result, details and state, whatever its owner does next', async () => {
  const { replicas, client } = await running();
  const pairs = fc.oneof(fc.clone(values, 2), fc.clone(fc.uint8Array({ minLength: 1, size: 'large' }), 2));
  const property = fc.asyncProperty(pairs, fc.boolean(), async ([sent, original], isEmbedded) => {
    const { commands, queries } = isEmbedded ? replicas[0].handle : client;
    const expected = show(original);
    const calls = [commands.put(sent), queries.echo(sent), errorOf(commands.reject(sent))];
    spoil(sent);
    const [result, echoed, rejection] = await Promise.all(calls);
    expect(rejection).toBeInstanceOf(Rejection);
    expect([result, echoed, rejection.details].map(show)).toEqual([expected, expected, expected]);
    expect(replicas.map(({ seen }) => seen.at(-1))).toContain(expected);
    spoil(result);
    expect(show(await queries.item(-1))).toBe(expected);
  });
  const examples = awkward().map((value, at) => [[value, awkward()[at]], at % 2 === 0]);
  // Shrinking would reuse values that have been spoiled.
  await fc.assert(property, { seed: 1, numRuns: 150, examples, endOnFailure: true });
});

test('values and cycles survive a restart from a checkpoint, and the transfer to a wiped replica', async () => {
  const { c, replicas, client } = await running({ deltaMs: 100 });
  const stored = [...awkward(), ...fc.sample(values, { seed: 2, numRuns: 300 })];
  await Promise.all([...stored.map((value) => client.commands.put(value)), client.commands.tie()]);
  // Enough log for several checkpoints, so that no replica still has the entries with the values.
  for (let entry = 0; entry < 30; entry++) await client.commands.index(new Uint8Array(50_000));
  await allCaughtUp(client);

  async function expectStored() {
    const items = await Promise.all(stored.map((_, at) => client.queries.item(at)));
    expect(items.map(show)).toEqual(stored.map(show));
    expect(await client.queries.isTied()).toBe(true);
  }

  await Promise.all(replicas.map(({ handle }) => handle.close()));
  const restarted = await Promise.all(c.ids.map((id) => start(c, id)));
  await expectStored();
  expect(restarted.flatMap(({ seen }) => seen)).toEqual([]);

  await allCaughtUp(client);
  await restarted[2].handle.close();
  c.wipe('r2');
  const wiped = await start(c, 'r2');
  await wiped.handle.ready();
  await allCaughtUp(client);
  // Every result now needs the signature of the wiped one.
  await restarted[0].handle.close();
  await expectStored();
  expect(wiped.lines).toContainEqual(expect.stringContaining('Fetching the checkpoint'));
  expect(wiped.seen).toEqual([]);
});

test('an unsupported argument is refused with its path, and is never ordered', async () => {
  const { client } = await running();
  const before = await client.commands.index();
  const property = fc.asyncProperty(recipes, async (recipe) => {
    for (const call of [client.commands.put, client.queries.echo]) {
      expect(await errorOf(call(build(recipe)))).toMatchObject({
        code: 'UNSUPPORTED_VALUE',
        outcome: 'not-applied',
        message: expect.stringContaining(`argument${stepsOf(recipe)}${REFUSED[recipe.flaw][0]}`),
      });
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 200, examples: EVERY_FLAW });
  expect(await client.commands.index()).toBe(before + 1);
});

test.each([
  ['returnFlawed', 'result'],
  ['rejectFlawed', 'result'],
  ['storeFlawed', 'state.last'],
])('%s gives MACHINE_FAILED, changes nothing, and logs the path', async (command, root) => {
  const { replicas, client } = await running();
  const lines = () => replicas.flatMap((replica) => replica.lines);
  // A state may hold cycles.
  const fails = (recipe) => command !== 'storeFlawed' || !isCycle(recipe);
  const property = fc.asyncProperty(recipes, async (recipe) => {
    fc.pre(fails(recipe));
    for (const replica of replicas) replica.lines.length = 0;
    const [error, last] = await Promise.all([
      errorOf(client.commands[command](recipe)),
      client.queries.last(),
    ]);
    expect([error.code, error.outcome, last]).toEqual(['MACHINE_FAILED', 'not-applied', null]);
    await eventually(() =>
      expect(lines()).toContainEqual(expect.stringContaining(`${root}${pathOf(recipe)}: `)),
    );
  });
  await fc.assert(property, { seed: 4, numRuns: 60, examples: EVERY_FLAW, endOnFailure: true });
});
