import { expect, test } from 'vitest';
import { simulate } from 'xpaxos/testing';
import { locks } from './machine.ts';
import { compareTokens } from './token.ts';

const refusal = (code, details?) => expect.objectContaining({ code, ...(details && { details }) });

/** Calls the handlers directly, to choose the time and the generation. */
function table() {
  const state = locks.initial();
  let index = 0;
  const at = (now, name, argument) =>
    locks.commands[name](state, argument, { now, index: ++index, generation: 1 });
  return { state, at };
}

test('a lease excludes others until the moment that it expires', () => {
  const { at } = table();
  const first = at(0, 'acquire', { name: 'x', holder: 'A', ttlMs: 100 });
  const rival = { name: 'x', holder: 'B', ttlMs: 100 };
  expect(() => at(99, 'acquire', rival)).toThrow(refusal('HELD', { holder: 'A', remainingMs: 1 }));
  const stale = { name: 'x', token: first.token, ttlMs: 100 };
  expect(() => at(100, 'renew', stale)).toThrow(refusal('LEASE_LOST'));
  expect(compareTokens(at(100, 'acquire', rival).token, first.token)).toBeGreaterThan(0);
  for (const name of ['renew', 'release']) expect(() => at(101, name, stale)).toThrow(refusal('LEASE_LOST'));
});

test('renew keeps the token and never shortens the lease, and release frees it', () => {
  const { at } = table();
  const { token } = at(0, 'acquire', { name: 'x', holder: 'A', ttlMs: 100 });
  expect(at(90, 'renew', { name: 'x', token, ttlMs: 100 })).toEqual({ holder: 'A', token, expiresAt: 190 });
  expect(at(150, 'renew', { name: 'x', token, ttlMs: 1 }).expiresAt).toBe(190);
  at(160, 'release', { name: 'x', token });
  expect(at(160, 'acquire', { name: 'x', holder: 'B', ttlMs: 1 }).holder).toBe('B');
});

test('a token from after a restore outranks a higher index from before it', () => {
  const grant = (generation, index) =>
    locks.commands.acquire(
      locks.initial(),
      { name: 'x', holder: 'A', ttlMs: 1 },
      { now: 0, generation, index },
    );
  expect(compareTokens(grant(2, 5).token, grant(1, 900).token)).toBeGreaterThan(0);
});

test('a query whose time is ahead does not call a lease expired', () => {
  const { state, at } = table();
  const lease = at(0, 'acquire', { name: 'x', holder: 'A', ttlMs: 100 });
  expect(locks.queries.inspect(state, 'x', { now: 5000 })).toEqual(lease);
});

test('abandoned leases do not pile up, even behind long ones', () => {
  const { state, at } = table();
  const long = Array.from({ length: 20 }, (_, n) => `long ${n}`);
  for (const name of long) at(0, 'acquire', { name, holder: 'A', ttlMs: 1e6 });
  for (let now = 1; now <= 2000; now++) at(now, 'acquire', { name: `short ${now}`, holder: 'B', ttlMs: 1 });
  expect(state.leases.size).toBeLessThan(2 * long.length);
  expect([...state.leases.keys()]).toEqual(expect.arrayContaining(long));
});

test('bad arguments are refused', () => {
  const sim = simulate(locks, { seed: 1 });
  for (const [name, argument] of [
    ...[0, 1.5, NaN, Infinity, 1e9, '5'].map((ttlMs) => ['acquire', { name: 'x', holder: 'A', ttlMs }]),
    ['acquire', { name: 'x', ttlMs: 5 }],
    ['renew', { name: 'x', token: 7, ttlMs: 5 }],
    ['release', { name: 'x', token: { index: 7 } }],
  ]) {
    expect(() => sim.commit(name, argument)).toThrow(refusal('INVALID_ARGUMENT'));
  }
  expect(() => sim.query('inspect', null)).toThrow(refusal('INVALID_ARGUMENT'));
});

test.each(['crash', 'byzantine'])('it is deterministic under %s faults', (mode) => {
  const sim = simulate(locks, { seed: 3 });
  const held = [...'abcdefgh'].map((name) => {
    const { token } = sim.commit('acquire', { name, holder: 'A', ttlMs: 60_000 });
    return { name, token };
  });
  const { operations } = sim.stress({
    mode,
    operation(random) {
      const [{ name, token }, ttlMs] = [random.pick(held), random.pick([1, 200, 90_000])];
      return random.pick([
        { command: 'acquire', argument: { name: random.pick([name, random.hex(1)]), holder: 'B', ttlMs } },
        { command: 'renew', argument: { name, token, ttlMs } },
        random.chance(0.2)
          ? { command: 'release', argument: { name, token } }
          : { query: 'inspect', argument: name },
      ]);
    },
  });
  expect(operations).toBeGreaterThan(20);
});
