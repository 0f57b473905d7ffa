import { expect, test } from 'vitest';
import { formatPage } from './report/page.ts';
import { buildReport } from './report/report.ts';
import { formatReport } from './report/text.ts';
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
  });
});

test('a ratio sets best against best, and its spread pairs the runs of each repeat', () => {
  const ratio = ratioOf(samples, summarize(samples, 'a'), summarize(samples, 'b'));
  expect(ratio).toEqual({ system: 'a', over: 'b', ofMedians: 2.5, min: 1, max: 6 });
});

test('the report gives the figures, and says what was left out or would mislead', () => {
  const setup = {
    settings: { size: 2 ** 20, seconds: 1, repeats: 3 },
    hardware: { cpu: 'Z80', cores: 1, memoryGiB: 1, os: 'Linux', node: 'v20', dataInMemory: true },
    systems: ['a', 'b'].map((name) => ({ name, peer: name === 'b', description: 'made up.' })),
    skipped: [{ name: 'c', missing: 'Install it.' }],
  };
  const text = formatReport(buildReport(setup, samples));
  expect(text).toMatch(/^a +8 +2,000 +1,000–3,000 +2\.00 +20\.0 +best$/m);
  expect(text).toContain('a has 2.50 times the throughput of b at its best (1.00–6.00 by repeat)');
  for (const note of ['Z80', 'c was not measured: Install it.', 'in memory', 'ended early']) {
    expect(text).toContain(note);
  }
});

test('ratios are over the fastest peer, and there are none without a peer', () => {
  const all = [...samples, ...runs('slow', 1, [1, 1, 1]), ...runs('fast', 1, [4000, 4000, 4000])];
  const ratios = (...peers) => {
    const systems = ['a', ...peers].map((name) => ({ name, peer: name !== 'a' }));
    return buildReport({ systems, settings: {} }, all).ratios;
  };
  expect(ratios('b', 'fast', 'slow')).toMatchObject([{ system: 'a', over: 'fast', ofMedians: 0.5 }]);
  expect(ratios()).toEqual([]);
});

test('the page holds its charts and figures, keeps text as text, and loads nothing', () => {
  const setup = {
    settings: { size: 1024, seconds: 1, repeats: 3, rate: 500 },
    hardware: { cpu: '<script>Z80', cores: 1, memoryGiB: 1, os: 'Linux', node: 'v20' },
    systems: ['a', 'b'].map((name) => ({ name, peer: name === 'b', description: 'made up.' })),
    skipped: [{ name: 'c', missing: 'Install it.' }],
  };
  const page = formatPage(buildReport(setup, samples));
  expect(page.match(/<svg/g)).toHaveLength(3);
  for (const text of ['<td>2,000</td>', '>2,000</text>', 'script&#62;Z80', 'Install it.', 'offered at 500']) {
    expect(page).toContain(text);
  }
  expect(page).not.toMatch(/<script|src=|href=|times the throughput/);
});
