import { expect, test } from 'vitest';
import { Lag } from './lag.ts';

test('a replica is caught up once it has reached a known position, and until it trails by five seconds', () => {
  const lag = new Lag();
  expect(lag.measure(0, 0).isCaughtUp).toBe(false);
  lag.clusterReached(100, 0);
  expect(lag.measure(10, 500)).toEqual({ entries: 90, ms: 500, isCaughtUp: false });
  lag.clusterReached(200, 1000);
  expect(lag.measure(150, 2000)).toEqual({ entries: 50, ms: 1000, isCaughtUp: true });
  lag.clusterReached(200, 6000);
  expect(lag.measure(199, 7000)).toEqual({ entries: 1, ms: 6000, isCaughtUp: false });
  expect(lag.measure(205, 8000)).toEqual({ entries: 0, ms: 0, isCaughtUp: true });
});
