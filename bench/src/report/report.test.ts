import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { comparisonOf } from '../experiments/comparison.ts';
import { earlierResults, writeReport } from './files.ts';
import { formatPage } from './page.ts';
import { withPart } from './results.ts';
import { formatText } from './text.ts';

const hardware = { cpu: '<script>Z80', cores: 1, memoryGiB: 1, os: 'Linux', node: 'v20', dataInMemory: true };
const empty = { version: 2, hardware, parts: [] };
const RATES = { 'xpaxos-log': [3000, 1000, 2000], slow: [1, 1, 1], fast: [500, 1000, 800], etcd: [9, 9, 9] };

function comparison(names, changes = {}) {
  const samples = names.flatMap((system) =>
    RATES[system].map((perSecond, at) => {
      const run = { perSecond, p50Ms: at + 1, p99Ms: 20, endedEarly: true };
      return { system, concurrency: 8, repeat: at + 1, ...run, costs: { primaryCpu: 5, loadCpu: 7 } };
    }),
  );
  const settings = { t: 1, clients: 1, topology: 'loopback', size: 1024, seconds: 1, repeats: 3, ...changes };
  const systems = names.map((name) => ({ name, peer: name !== 'xpaxos-log', description: 'made up.' }));
  return comparisonOf({ settings, systems, skipped: [{ name: 'absent', missing: 'Install it.' }] }, samples);
}

const part = (experiment, outcome) => ({ experiment, label: 'one', command: 'bench', ...outcome });
const headline = part('headline', { comparison: comparison(['xpaxos-log', 'fast']) });

test('the text gives the figures, and says what was left out, failed or would mislead', () => {
  const text = formatText({ ...empty, parts: [headline, part('curves', { failure: 'It broke.' })] });
  expect(text).toMatch(
    /^\| xpaxos-log +\| +8 \| +2,000 \| 1,000–3,000 \| +2\.00 \| +20\.0 \| +5\.00 \| +– \| +7\.00 \|$/m,
  );
  expect(text).toContain('xpaxos-log has 2.50 times the throughput of fast (1.00–6.00 by repeat)');
  for (const note of [
    'Z80',
    'absent was not measured: Install it.',
    'in memory',
    'ended early',
    'It broke.',
  ]) {
    expect(text).toContain(note);
  }
});

test('the log is set against the fastest peer, and not at all in an open loop', () => {
  const names = Object.keys(RATES);
  expect(comparison(names).ratios).toMatchObject([{ system: 'xpaxos-log', over: 'fast', ofMedians: 2.5 }]);
  expect(comparison(names, { rate: 500 }).ratios).toEqual([]);
  expect(comparison(['xpaxos-log']).ratios).toEqual([]);
});

test('the page holds its charts and verdicts, keeps text as text, and loads nothing', () => {
  const cell = { protocol: 'a', replicas: 3, consistent: false, available: true, runs: 1, detail: '<b>' };
  const faults = [{ name: 'lie', description: '' }];
  const matrix = { protocols: ['a', 'b'], faults, cells: [{ ...cell, fault: 'lie' }] };
  const page = formatPage({ ...empty, parts: [headline, part('faults', { matrix })] });
  expect(page.match(/<svg/g)).toHaveLength(3);
  for (const text of [
    '>2,000</td>',
    '>2,000</text>',
    'script&#62;Z80',
    '"bad">inconsistent, available (3)',
    '>not run<',
  ]) {
    expect(page).toContain(text);
  }
  expect(page).not.toMatch(/<script|<b>|src=|href="[^#]/);
});

test('results that are added replace their earlier selves, and only those of the same machine', () => {
  const directory = mkdtempSync(join(tmpdir(), 'report-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  expect(earlierResults(directory, empty)).toEqual(empty);
  const [first, other, again] = [
    part('costs', { failure: 'a' }),
    part('nines', { nines: [] }),
    part('costs', { failure: 'b' }),
  ];
  writeReport({ ...empty, parts: [first, other] }, directory);
  expect(withPart(earlierResults(directory, empty), again).parts).toEqual([again, other]);
  expect(() => earlierResults(directory, { ...empty, hardware: { ...hardware, cores: 2 } })).toThrow(
    'Cannot add',
  );
});
