import { afterEach, describe, expect, test, vi } from 'vitest';
import { Leadership } from '../src/paxos/leadership.ts';
import { selectStart } from '../src/pbft/view-change.ts';
import { GENESIS } from '../src/shared/stance.ts';
import { Tally } from '../src/shared/tally.ts';
import { FAULTS } from '../src/sim/matrix-faults.ts';
import { runCell } from '../src/sim/matrix.ts';
import { runSeed } from '../src/sim/seed.ts';

vi.mock('../src/pbft/view-change.ts', { spy: true });

afterEach(() => {
  vi.restoreAllMocks();
  vi.mocked(selectStart).mockReset();
});

function lowerQuorums() {
  const { reachedBy } = Tally.prototype;
  vi.spyOn(Tally.prototype, 'reachedBy').mockImplementation(function (quorum, log) {
    return reachedBy.call(this, quorum - 1, log);
  });
}

function forgetPromisedLogs() {
  const { promised } = Leadership.prototype;
  vi.spyOn(Leadership.prototype, 'promised').mockImplementation(function (from) {
    promised.call(this, from, { startView: 0, tip: GENESIS });
  });
}

function takeLowestLock() {
  vi.mocked(selectStart).mockImplementation((reports, _, quorum) =>
    reports.length < quorum
      ? undefined
      : reports.map(({ lock }) => lock.point).sort((a, b) => a.position - b.position)[0],
  );
}

const seeds = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
const cell = (protocol, fault: string, runs = 1) =>
  runCell(
    protocol,
    FAULTS.find(({ name }) => name === fault)!,
    runs,
  );

test.each([
  ['paxos', 8, /^fault: /],
  ['pbft', 5, /^lie: /],
] as const)('%s passes its first seeds, through view changes', (protocol, count, path) => {
  const results = seeds(count).map((seed) => runSeed(protocol, seed));
  expect(results.flatMap(({ failure }) => failure ?? [])).toEqual([]);
  expect(results.every(({ operations }) => operations > 30)).toBe(true);
  expect(results.filter(({ viewChanges }) => viewChanges > 0).length).toBeGreaterThan(count / 2);
  expect(results.flatMap(({ paths }) => paths)).toContainEqual(expect.stringMatching(path));
});

test("Zyzzyva's fast path passes without faults", () => {
  expect(runSeed('zyzzyva', 1)).toMatchObject({ failure: undefined, viewChanges: 0 });
});

describe('the checkers catch', () => {
  const splitsLog = (protocol) =>
    seeds(60).some((seed) => /^(one-order|no-rollback)/.test(runSeed(protocol, seed).failure ?? ''));

  test('a Paxos leader that ignores the logs in its promises', () => {
    forgetPromisedLogs();
    expect(splitsLog('paxos')).toBe(true);
  });

  test('a PBFT view that begins at the lowest lock', () => {
    takeLowestLock();
    expect(splitsLog('pbft')).toBe(true);
  });

  test('PBFT with quorums one too small, under an equivocating leader', () => {
    expect(cell('pbft', 'equivocating leader')).toMatchObject({ consistent: true, available: true });
    lowerQuorums();
    expect(cell('pbft', 'equivocating leader', 2).detail).toContain('one-order');
  });
});

test('the fault matrix tells the three protocols apart', () => {
  const consistent = (fault) =>
    ['paxos', 'xpaxos', 'pbft'].filter((protocol) => cell(protocol, fault).consistent);
  expect(consistent('corrupt state')).toEqual(['xpaxos', 'pbft']);
  expect(consistent('anarchy')).toEqual(['pbft']);
});
