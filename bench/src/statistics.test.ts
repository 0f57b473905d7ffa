import { expect, test } from 'vitest';
import { ratioOf, spreadOf, summarize } from './statistics.ts';

const runs = (system, concurrency, rates) =>
  rates.map((perSecond, at) => ({
    system,
    concurrency,
    repeat: at + 1,
    operations: perSecond,
    seconds: 1,
    perSecond,
    p50Ms: at + 1,
    p99Ms: 10 * (at + 1),
    costs: { loadCpu: 7 - at },
  }));

const samples = [
  ...runs('a', 64, [100, 9000, 200]),
  ...runs('a', 8, [3000, 1000, 2000]),
  ...runs('b', 1, [10, 10, 10]),
  ...runs('b', 512, [500, 1000, 800]).toReversed(),
];

test('a spread orders by value, and averages the middle two of an even count', () => {
  expect(spreadOf([100, 9, 20])).toEqual({ median: 20, min: 9, max: 100 });
  expect(spreadOf([4, 1, 2, 30])).toEqual({ median: 3, min: 1, max: 30 });
  expect(spreadOf([7])).toEqual({ median: 7, min: 7, max: 7 });
  expect(() => spreadOf([])).toThrow(RangeError);
});

test('the best concurrency has the best median, not the luckiest run', () => {
  const { points, best } = summarize(samples, 'a');
  expect(points.map(({ concurrency }) => concurrency)).toEqual([8, 64]);
  expect(best).toEqual({
    concurrency: 8,
    perSecond: { median: 2000, min: 1000, max: 3000 },
    p50Ms: { median: 2, min: 1, max: 3 },
    p99Ms: { median: 20, min: 10, max: 30 },
    costs: { loadCpu: 6 },
  });
});

test('a ratio sets best against best, and its spread pairs the runs of each repeat', () => {
  const ratio = ratioOf(samples, summarize(samples, 'a'), summarize(samples, 'b'));
  expect(ratio).toEqual({ system: 'a', over: 'b', ofMedians: 2.5, min: 1, max: 6 });
});
