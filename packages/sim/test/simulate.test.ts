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
      'a first state that replicas share',
      machineWith(
        (state) => void state.values.push(1),
        () => shared,
      ),
      /module-level/,
    ],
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
  const cluster = simulate(bank);
  cluster.stress({ operation });
  expect(() => cluster.stress({ operation })).toThrow('stressed once');
});
