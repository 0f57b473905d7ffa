import { expect, test } from 'vitest';
import { simulate } from 'xpaxos/testing';
import { counter } from './counter.ts';

test('add returns the new value, and value reads it', () => {
  const state = counter.initial();
  expect([5, -7, 0].map((amount) => counter.commands.add(state, amount))).toEqual([5, -2, -2]);
  expect(counter.queries.value(state)).toBe(-2);
});

test.each([['5'], [1.5], [NaN], [Infinity], [2 ** 53], [5n], [null], [undefined], [[1]]])(
  'add rejects %s',
  (amount) => {
    const state = counter.initial();
    expect(() => counter.commands.add(state, amount as number)).toThrow('NOT_AN_INTEGER');
    expect(state.value).toBe(0);
  },
);

test.each([1, -1])('add stops at the last exact number (sign %i)', (sign) => {
  const state = counter.initial();
  counter.commands.add(state, sign * Number.MAX_SAFE_INTEGER);
  expect(() => counter.commands.add(state, sign)).toThrow('OVERFLOW');
  expect(state.value).toBe(sign * Number.MAX_SAFE_INTEGER);
});

test.each(['crash', 'byzantine'])('it is deterministic under %s faults', (mode) => {
  const { operations } = simulate(counter, { seed: 1 }).stress({
    mode,
    operation: (random) =>
      random.chance(0.2)
        ? { query: 'value' }
        : { command: 'add', argument: random.pick([1, -3, 0.5, 2 ** 52]) },
  });
  expect(operations).toBeGreaterThan(20);
});
