import { defineMachine } from '@xpaxos/core';
import { describe, expect, test } from 'vitest';
import { simulate } from '../src/index.ts';

const counter = defineMachine({
  name: 'counter',
  initial: () => ({ value: 0 }),
  commands: { add: (state, amount: number) => (state.value += amount) },
  queries: { value: (state) => state.value },
});

const add = { kind: 'command', name: 'add', argument: 1 } as const;

function subsetsOf(n: number) {
  const everyone = Array.from({ length: n }, (_, index) => index);
  return Array.from({ length: 2 ** n }, (_, mask) => everyone.filter((index) => mask & (1 << index)));
}

test.each([1, 3, 5, 7, 9])('%i replicas found a cluster and commit in the first view', (replicas) => {
  const cluster = simulate(counter, { replicas, signatures: 'ed25519' });
  expect(cluster.commit('add', 2)).toBe(2);
  expect(cluster.commit('add', 3)).toBe(5);
  cluster.run(20_000);
  cluster.settle();
  expect(cluster.view).toBe(1);
});

describe.each([3, 5, 7])('with %i replicas', (replicas) => {
  const t = (replicas - 1) / 2;

  test('every crash set loses and repeats nothing, and up to t do not stop the service', () => {
    for (const [seed, crashed] of subsetsOf(replicas).entries()) {
      const cluster = simulate(counter, { replicas, seed });
      cluster.commit('add', 1);
      const calls = Array.from({ length: 10 }, () => {
        cluster.run(cluster.world.random.between(0, 10));
        return cluster.submit(add);
      });
      for (const replica of crashed) cluster.replicas[replica]![seed % 2 ? 'crash' : 'cutPower']();
      if (crashed.length <= t) expect(cluster.commit('add', 1)).toBe(12);
      else cluster.run(5000);
      for (const replica of crashed) cluster.restart(replica);
      cluster.settle();
      expect(calls.map((call) => cluster.finish(call))).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
      expect(cluster.query('value')).toBe(crashed.length <= t ? 12 : 11);
    }
  });

  test('dead groups are skipped without a timeout', () => {
    for (const crashed of subsetsOf(replicas).filter(({ length }) => length === t)) {
      const cluster = simulate(counter, { replicas });
      cluster.commit('add', 1);
      const reasons = new Set();
      cluster.noticeListeners.add(
        (_, notice) => notice.type === 'suspected' && reasons.add(notice.complaint.reason),
      );
      for (const replica of crashed) cluster.crash(replica);
      expect(cluster.commit('add', 1)).toBe(2);
      reasons.delete('disconnected');
      expect([...reasons]).toEqual([]);
    }
  });

  test('a replica that shuts down in good order costs no 2Δ wait', () => {
    const cluster = simulate(counter, { replicas });
    cluster.commit('add', 1);
    const { scheduler, delta } = cluster.world;
    const before = scheduler.now;
    cluster.replicas[cluster.primary]!.shutDown();
    expect(cluster.commit('add', 1)).toBe(2);
    expect(scheduler.now - before).toBeLessThan(delta);
  });
});
