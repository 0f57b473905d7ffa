import { expect, test } from 'vitest';
import { Fetcher } from '../src/protocol/fetcher.ts';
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
});
