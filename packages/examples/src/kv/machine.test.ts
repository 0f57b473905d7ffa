import { expect, test } from 'vitest';
import { simulate } from 'xpaxos/testing';
import { kv } from './machine.ts';

const refusal = (code, details?) => expect.objectContaining({ code, ...(details && { details }) });

test('cas writes only from the version that it names', () => {
  const sim = simulate(kv, { seed: 1 });
  expect(sim.query('get', 'k')).toBeNull();
  const first = sim.commit('cas', { key: 'k', version: null, value: { n: 1n } });
  expect(sim.query('get', 'k')).toEqual({ value: { n: 1n }, version: first });
  for (const version of [null, first + 1]) {
    expect(() => sim.commit('cas', { key: 'k', version, value: 2 })).toThrow(
      refusal('CONFLICT', { version: first }),
    );
  }
  const second = sim.commit('cas', { key: 'k', version: first, value: null });
  expect(second).toBeGreaterThan(first);
  expect(sim.query('get', 'k')).toEqual({ value: null, version: second });
});

test('a version does not come again after a delete', () => {
  const sim = simulate(kv, { seed: 1 });
  const version = sim.commit('set', { key: 'k', value: 1 });
  const stale = () => sim.commit('cas', { key: 'k', version, value: 2 });
  expect([sim.commit('delete', 'k'), sim.commit('delete', 'k')]).toEqual([true, false]);
  expect(stale).toThrow(refusal('CONFLICT', { version: null }));
  expect(sim.commit('set', { key: 'k', value: 1 })).toBeGreaterThan(version);
  expect(stale).toThrow(refusal('CONFLICT'));
});

test('bad arguments are refused', () => {
  const sim = simulate(kv, { seed: 1 });
  for (const [name, argument] of [
    ['set', undefined],
    ['set', { key: 'k' }],
    ['set', { key: '', value: 1 }],
    // It would otherwise overwrite what the caller meant to compare.
    ['set', { key: 'k', value: 1, version: 3 }],
    ['cas', { key: 'k', value: 1 }],
    ['cas', { key: 'k', value: 1, version: '3' }],
    ['delete', { key: 'k' }],
  ]) {
    expect(() => sim.commit(name, argument)).toThrow(refusal('INVALID_ARGUMENT'));
  }
  expect(() => sim.query('get', 7)).toThrow(refusal('INVALID_ARGUMENT'));
});

test.each(['crash', 'byzantine'])('it is deterministic under %s faults', (mode) => {
  const sim = simulate(kv, { seed: 2 });
  const versions = [null, ...['a', 'b', 'c'].map((key) => sim.commit('set', { key, value: 0 }))];
  const { operations } = sim.stress({
    mode,
    operation(random) {
      const [key, value] = [random.pick(['a', 'b', 'c']), { text: random.hex(4) }];
      return random.pick([
        { command: 'set', argument: { key, value } },
        { command: 'cas', argument: { key, value, version: random.pick(versions) } },
        { command: 'delete', argument: key },
        { query: 'get', argument: key },
      ]);
    },
  });
  expect(operations).toBeGreaterThan(20);
});
