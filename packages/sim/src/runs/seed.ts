import { messageOf } from '@xpaxos/core';
import { WINDOW_HEADROOM_BYTES } from '@xpaxos/core/internal';
import { checkMemory } from '../checkers/bounds.ts';
import { chain, checkChain, pair } from '../checkers/chain.ts';
import type { Operation } from '../checkers/history.ts';
import { Violation } from '../checkers/violation.ts';
import { Simulation } from '../simulation.ts';
import { Random } from '../world/random.ts';
import type { WorldOptions } from '../world/world.ts';
import type { RarePath } from './rare-paths.ts';
import { Stress, type Mode, type StressSummary } from './stress.ts';
import { traceMessages } from './trace.ts';

/** What is not given follows from the seed. */
export interface SeedOptions extends Pick<WorldOptions, 'replicas' | 'signatures' | 'trace'> {
  readonly mode?: Mode;
}

export interface SeedResult extends StressSummary {
  readonly seed: number;
  readonly mode: Mode;
  readonly replicas: number;
  readonly paths: readonly RarePath[];
  /** What went wrong, if anything did. */
  readonly failure: string | undefined;
}

const KIB = 1024;
/** Walking a replica's memory is too slow for every seed. */
const WEIGHED_EVERY = 16;
/** Room for the name, the tag and the other fields beside the padding. */
const ENVELOPE_BYTES = 128;

function plan(seed: number): WorldOptions & { readonly replicas: number; readonly mode: Mode } {
  const random = new Random(-seed);
  const size = random.next();
  const deltaMs = random.pick([50, 100, 250, 250, 1000]);
  const windowBytes = KIB * random.pick([32, 32, 32, 48, 64, 128, 512]);
  return {
    seed,
    mode: random.chance(0.35) ? 'crash' : 'byzantine',
    replicas: size < 0.65 ? 3 : size < 0.9 ? 5 : 7,
    deltaMs,
    skewMs: deltaMs * random.integer(2, 20),
    windowBytes,
    maxOperationBytes: Math.min(windowBytes - WINDOW_HEADROOM_BYTES, 48 * KIB),
    checkpointBytes: KIB * random.pick([16, 16, 24, 48, 32 * KIB]),
  };
}

function chainOperations(maxBytes: number, largeShare: number): (random: Random) => Operation {
  let token = 0;
  return (random) => {
    const size = (): number =>
      random.chance(largeShare) ? random.integer(maxBytes / 4, maxBytes - ENVELOPE_BYTES) : 0;
    const argument = pair(token++, size(), size());
    return random.chance(0.2)
      ? { kind: 'query', name: 'read', argument }
      : { kind: 'command', name: 'append', argument };
  };
}

/** Runs one seed to its end. The same seed and options give the same run. */
export function runSeed(seed: number, options: SeedOptions = {}): SeedResult {
  const { mode: usualMode, ...planned } = plan(seed);
  const { mode = usualMode, replicas = planned.replicas, signatures, trace } = options;
  const sim = new Simulation(chain, { ...planned, replicas, signatures, trace });
  const { random, cluster } = sim.world;
  sim.world.trace?.('**', `${mode} mode, ${JSON.stringify({ ...planned, replicas })}`);
  traceMessages(sim.world);
  const largeShare = random.chance(0.12) ? random.pick([0.01, 0.01, 0.02, 0.08]) : 0;
  const stress = new Stress(sim, chainOperations(cluster.maxOperationBytes, largeShare));
  let summary: StressSummary = { operations: 0, viewChanges: 0 };
  let failure: string | undefined;
  try {
    summary = stress.run(mode);
    sim.referee.report(checkChain(sim.referee.history.calls));
    if (seed % WEIGHED_EVERY === 0)
      for (const replica of sim.benign) sim.referee.report(checkMemory(replica, cluster));
    sim.run(0);
  } catch (error) {
    failure = error instanceof Violation || !(error instanceof Error) ? messageOf(error) : error.stack;
  }
  return { seed, mode, replicas, ...summary, paths: [...stress.paths.reached], failure };
}
