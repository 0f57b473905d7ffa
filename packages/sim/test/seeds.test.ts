import { decodeMessage } from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import { chain, pair } from '../src/checkers/chain.ts';
import { runSeed } from '../src/runs/seed.ts';
import { Tally } from '../src/runs/tally.ts';
import { Simulation } from '../src/simulation.ts';
import { hasType } from '../src/world/frames.ts';

function tallyOf(seeds: number, options = {}) {
  const tally = new Tally();
  for (let seed = 1; seed <= seeds; seed++) tally.add(runSeed(seed, options));
  return tally;
}

function failuresOf(tally: Tally) {
  return tally.failures.map(({ seed, failure }) => `seed ${seed}: ${failure}`);
}

test('the first seeds pass, do real work, and use every fault and lie', () => {
  const tally = tallyOf(400);
  expect(failuresOf(tally)).toEqual([]);
  expect(tally.kinds.size).toBe(6);
  expect(tally.medianOperations).toBeGreaterThanOrEqual(100);
  expect(tally.medianReadsRoundLog).toBeGreaterThanOrEqual(10);
  expect(tally.medianViewChanges).toBeGreaterThanOrEqual(2);
  expect(
    tally.unreached.filter((path) =>
      /^((fault|lie|rogue client|evidence):|change|epochs|page|read|id repeated$)/.test(path),
    ),
  ).toEqual([]);
});

test('seeds pass with real signatures', () => {
  expect(failuresOf(tallyOf(8, { signatures: 'ed25519', mode: 'byzantine' }))).toEqual([]);
});

test('a seed gives the same run each time, traced or not', () => {
  const traceOf = (seed: number) => {
    const lines: string[] = [];
    return { result: runSeed(seed, { trace: (line) => lines.push(line) }), lines };
  };
  for (let seed = 1; seed <= 12; seed++) {
    const first = traceOf(seed);
    expect(first.lines.join('\n')).toMatch(/r\d +→ r\d prepare PREPARE by r\d in view \d+/);
    expect(runSeed(seed)).toEqual(first.result);
    expect(traceOf(seed).lines).toEqual(first.lines);
  }
  expect(traceOf(1).lines).not.toEqual(traceOf(2).lines);
});

test('the quick look at a frame agrees with the decoder', () => {
  const sim = new Simulation(chain);
  const frames: Uint8Array[] = [];
  sim.world.network.watchers.add((_from, _to, frame) => frames.push(frame));
  sim.commit('append', pair(0, 0));
  sim.restart(0);
  sim.settle();
  const types = frames.map((frame) => decodeMessage(frame, sim.world.crypto)!.type);
  const known = [...new Set(types)];
  expect(known.length).toBeGreaterThan(10);
  expect(frames.map((frame) => known.filter((type) => hasType(frame, type)))).toEqual(
    types.map((type) => [type]),
  );
});
