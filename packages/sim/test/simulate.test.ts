import { defineMachine, Rejection } from '@xpaxos/core';
import { describe, expect, test } from 'vitest';
import { simulate, Violation } from 'xpaxos/testing';

const bank = defineMachine({
  name: 'bank',
  initial: () => ({ balances: new Map<string, bigint>(), changed: new Date(0) }),
  commands: {
    move(state, { who, amount }: { who: string; amount: bigint }, { now }) {
      const balance = (state.balances.get(who) ?? 0n) + amount;
      if (balance < 0n) throw new Rejection('INSUFFICIENT_FUNDS', { who });
      state.balances.set(who, balance);
      state.changed = new Date(now);
      return balance;
    },
  },
  queries: { balance: (state, who: string) => state.balances.get(who) ?? 0n },
});

function operation(random) {
  const who = random.pick(['a', 'b', 'c']);
  return random.chance(0.3)
    ? { query: 'balance', argument: who }
    : { command: 'move', argument: { who, amount: BigInt(random.integer(-5, 9)) } };
}

test('a story can be told call by call', () => {
  const cluster = simulate(bank, { replicas: 3, seed: 41 });
  cluster.commit('move', { who: 'a', amount: 2n });
  cluster.crash(cluster.primary);
  expect(() => cluster.commit('move', { who: 'a', amount: -3n })).toThrow(Rejection);
  expect(cluster.query('balance', 'a')).toBe(2n);
});

test.each(['crash', 'byzantine'] as const)('a deterministic machine survives %s faults', (mode) => {
  const runs = Array.from({ length: 10 }, (_, seed) =>
    simulate(bank, { seed, replicas: seed % 3 ? 3 : 5 }).stress({ operation, mode }),
  );
  expect(Math.min(...runs.map(({ operations }) => operations))).toBeGreaterThan(20);
  expect(runs.filter(({ viewChanges }) => viewChanges > 0).length).toBeGreaterThan(5);
});

test('a cluster can be stressed after a story has set it up, and used afterwards', () => {
  const cluster = simulate(bank, { seed: 3 });
  cluster.commit('move', { who: 'z', amount: 7n });
  cluster.stress({ operation, mode: 'byzantine' });
  expect(cluster.query('balance', 'z')).toBe(7n);
});

const shop = defineMachine({
  name: 'shop',
  initial: () => ({ byId: new Map(), byName: new Map(), open: new Set(), sales: [] }),
  commands: {
    stock(state, name: string, { now, index }) {
      if (!state.byName.has(name)) {
        const item = { id: index, name, count: 0, stocked: new Date(0), code: Uint8Array.of(index) };
        state.byId.set(index, item);
        state.byName.set(name, item);
      }
      const item = state.byName.get(name);
      item.count += 3;
      item.stocked.setTime(now);
      state.open.add(item);
      return item;
    },
    sell(state, names: string[], { now }) {
      state.sales.push({ at: new Date(now), names });
      if (state.sales.length > 3) state.sales.shift();
      for (const name of names) {
        const item = state.byName.get(name);
        if (!item?.count) throw new Rejection('SOLD_OUT', { name, item });
        if (--item.count === 0) state.open.delete(item);
      }
      return state.sales.length;
    },
    retire(state, name: string) {
      const item = state.byName.get(name);
      state.byName.delete(name);
      state.open.delete(item);
      // A mistake in the machine: it throws a TypeError for an unknown name.
      return state.byId.delete(item.id);
    },
  },
  queries: { list: (state) => [...state.byId.values()].map((item) => [item, state.open.has(item)]) },
});

function shopping(random) {
  const name = () => random.pick(['ink', 'pen', 'pad', 'tape']);
  return random.pick([
    { command: 'stock', argument: name() },
    { command: 'stock', argument: name() },
    { command: 'sell', argument: [name(), name()] },
    { command: 'sell', argument: [name(), name(), name()] },
    { command: 'retire', argument: name() },
    { query: 'list' },
  ]);
}

test.each(['crash', 'byzantine'] as const)(
  'a state of shared objects and dates is checkpointed under %s faults, and draws no false alarm',
  (mode) => {
    for (let seed = 0; seed < 4; seed++) {
      const cluster = simulate(shop, { seed });
      cluster.stress({ operation: shopping, mode });
      const codes = cluster.referee.history.calls.map(({ error }) => error?.code);
      expect(codes).toEqual(expect.arrayContaining([undefined, 'SOLD_OUT', 'MACHINE_FAILED']));
      expect(cluster.benign.every(({ state }) => state!.checkpoint)).toBe(true);
    }
  },
);

test('a stress restarts a replica from its checkpoint even after the faults have stopped', () => {
  const lines: string[] = [];
  const cluster = simulate(bank, { trace: (line) => lines.push(line) });
  cluster.stress({ operation, mode: 'crash' });
  const calm = lines.slice(lines.findIndex((line) => line.endsWith('the faults stop')));
  expect(calm.filter((line) => line.endsWith(' crashes'))).toHaveLength(1);
});

describe('non-determinism is caught', () => {
  let calls = 0;
  const shared = { values: [] };
  const machineWith = (act, initial = () => ({ values: [] })) =>
    defineMachine({ name: 'flawed', initial, commands: { act } });

  test.each([
    ['Math.random in a result', machineWith(() => Math.random()), /"act".*called Math\.random\(\)/],
    ['Date.now in a result', machineWith(() => Date.now()), /"act".*called Date\.now\(\).*context\.now/],
    ['a deadline', machineWith(() => Date.now() > Date.UTC(2020, 0)), /called Date\.now\(\)/],
    [
      'a date that is only stored',
      machineWith((state) => void state.values.push(new Date())),
      /new Date\(\)/,
    ],
    ['a module-level counter', machineWith(() => ++calls), /"act".*module-level variable/],
    [
      'a random first state',
      machineWith(
        () => 1,
        () => ({ values: [Math.random()] }),
      ),
      /"initial".*Math\.random/,
    ],
  ])('%s', (_, machine, message) => {
    const [realDate, realRandom] = [Date, Math.random];
    const stress = () => simulate(machine).stress({ operation: () => ({ command: 'act' }) });
    expect(stress).toThrow(Violation);
    expect(stress).toThrow(new RegExp(`^determinism: .*${message.source}`));
    expect([Date, Math.random]).toEqual([realDate, realRandom]);
  });

  test('but a first state that replicas share is not, since each takes a copy', () => {
    const machine = machineWith(
      (state) => state.values.push(1),
      () => shared,
    );
    simulate(machine).stress({ operation: () => ({ command: 'act' }) });
    expect(shared.values).toEqual([]);
  });

  test('in a replica that has started from a checkpoint', () => {
    const cluster = simulate(machineWith((state, isFlawed) => void state.values.push(isFlawed && ++calls)));
    while (!cluster.replicas.every(({ state }) => state?.checkpoint)) cluster.commit('act', false);
    cluster.crash(2);
    cluster.restart(1);
    cluster.settle();
    expect(() => cluster.commit('act', true)).toThrow(/^determinism: "act"/);
  });

  test('but a look at the clock that changes nothing is not', () => {
    const machine = machineWith(() => Date.now() > 0 && new Date(5) instanceof Date);
    expect(simulate(machine).commit('act')).toBe(true);
  });
});

test('mistakes in its use are named', () => {
  const stress = (options, made) => () => simulate(bank, options).stress({ operation: () => made });
  expect(stress({}, { command: 'mvoe' })).toThrow('no command "mvoe". Return one of: move.');
  expect(stress({}, { name: 'move' })).toThrow('must return { command, argument }');
  expect(stress({ replicas: 1 }, { command: 'move' })).toThrow('Simulate 3 or more');
  expect(() => simulate(bank, { replicas: 4 })).toThrow('odd number');
  const streamed = { ...bank, async *snapshot() {}, restore: bank.initial };
  expect(() => simulate(streamed)).toThrow(/its own "snapshot" and "restore".*plain state/);
  const cluster = simulate(bank);
  cluster.stress({ operation });
  expect(() => cluster.stress({ operation })).toThrow('stressed once');
});
