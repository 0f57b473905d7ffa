import { expect, test } from 'vitest';
import { Fetcher } from '../src/protocol/fetcher.ts';
import { Log } from '../src/protocol/log.ts';
import { clusterOf } from './fixtures.ts';

test('a peer that claims a log is asked first, but not again once it has failed to give one', () => {
  const [asked, time] = [[], { running: 0 }];
  const fetcher = new Fetcher({
    self: 3,
    others: [0, 1, 2, 4],
    roster: clusterOf(5).roster,
    time,
    suspicion: { timeout: 1000, isConnected: () => true },
    state: { log: { length: 0, floor: { position: 0 }, trace: (point) => point, includes: () => false } },
    effects: { sendAtOnce: ([to]) => asked.push(to) },
  });
  // Each view change has time for two silent sources.
  for (const position of [10, 11, 12]) {
    for (let wait = 0; wait < 2; wait++, time.running += 500)
      fetcher.pursue({ position, head: '' }, [0, 1, 2]);
  }
  expect(asked).toEqual([0, 1, 1, 2, 2, 4]);
  // Its answer counts only within its turn, even if nobody else has been asked since.
  expect(fetcher.hasAsked(4, 12)).toBe(false);
  time.running--;
  expect(fetcher.hasAsked(4, 12)).toBe(true);
});

test('a fetch is stuck only once peers that were in reach have had their turns', () => {
  const time = { running: 0 };
  const connected = new Set();
  const state = { log: new Log() };
  const suspicion = { timeout: 100, isConnected: (peer) => connected.has(peer) };
  const fetcher = new Fetcher({
    self: 0,
    others: [1, 2, 3],
    roster: clusterOf(3).roster,
    state,
    suspicion,
    effects: { sendAtOnce() {} },
    time,
  });
  const isStuckAfter = (ms) => {
    for (const end = time.running + ms; time.running < end; time.running += 10)
      fetcher.pursue({ position: 5, head: 'a'.repeat(64) });
    return fetcher.isStuck;
  };
  expect(isStuckAfter(1000)).toBe(false);
  // A standby makes no majority.
  connected.add(3);
  expect(isStuckAfter(1000)).toBe(false);
  connected.add(1);
  expect(isStuckAfter(250)).toBe(false);
  // While nothing is pursued nobody is asked, but the turns so far still count.
  time.running += 1000;
  expect(isStuckAfter(20)).toBe(false);
  expect(isStuckAfter(80)).toBe(true);
  suspicion.timeout *= 2;
  expect(isStuckAfter(10)).toBe(true);
  // A checkpoint has closed the gap.
  state.log = { floor: { position: 5 } };
  expect(fetcher.isStuck).toBe(false);
});
