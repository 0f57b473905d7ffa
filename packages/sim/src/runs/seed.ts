import { WINDOW_HEADROOM_BYTES } from '@xpaxos/core/internal';
import { checkMemory } from '../checkers/bounds.ts';
import { describeFailure } from '../checkers/violation.ts';
import { Simulation } from '../simulation.ts';
import { Random } from '../world/random.ts';
import type { WorldOptions } from '../world/world.ts';
import { chainSubject } from './chain-subject.ts';
import { logSubject } from './log-subject.ts';
import type { RarePath } from './rare-paths.ts';
import { Stress, type Mode, type StressSummary } from './stress.ts';
import type { Plan } from './subject.ts';
import { traceMessages } from './trace.ts';

/** What is not given follows from the seed. */
export interface SeedOptions extends Pick<WorldOptions, 'replicas' | 'signatures' | 'trace'> {
  readonly mode?: Mode;
  readonly machine?: 'chain' | 'log';
  readonly members?: 'fixed' | 'changing';
}

export interface SeedResult extends StressSummary {
  readonly seed: number;
  readonly mode: Mode;
  readonly replicas: number;
  readonly machine: 'chain' | 'log';
  /** The queries that were answered without an entry. */
  readonly readsRoundLog: number;
  readonly paths: readonly RarePath[];
  /** What went wrong, if anything did. */
  readonly failure: string | undefined;
}

const KIB = 1024;
/** Walking a replica's memory is too slow for every seed. */
const WEIGHED_EVERY = 16;
const LOG_EVERY = 3;
const CHANGING_EVERY = 5;

export function plan(
  seed: number,
): Plan & { readonly seed: number; readonly replicas: number; readonly mode: Mode } {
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

/** Runs one seed to its end. The same seed and options give the same run. */
export function runSeed(seed: number, options: SeedOptions = {}): SeedResult {
  const { mode: usualMode, ...planned } = plan(seed);
  const { mode = usualMode, replicas = planned.replicas, signatures, trace } = options;
  const { machine = seed % LOG_EVERY === 0 ? 'log' : 'chain' } = options;
  const { members = seed % CHANGING_EVERY === 0 ? 'changing' : 'fixed' } = options;
  const subject = (machine === 'log' ? logSubject : chainSubject)(new Random(-seed).fork(), planned);
  const settings = { ...planned, ...subject.settings, replicas };
  const sim = new Simulation(subject.machine, { ...settings, signatures, trace });
  const { cluster } = sim.world;
  sim.world.trace?.('**', `${machine}, ${mode} mode, ${JSON.stringify(settings)}`);
  traceMessages(sim.world);
  const stress = new Stress(sim, subject.operation, (paths) => subject.audiences(sim, paths));
  let summary: StressSummary = { operations: 0, viewChanges: 0 };
  let failure: string | undefined;
  try {
    summary = stress.run(mode, members === 'changing');
    sim.referee.report(subject.check(sim.referee.history.calls));
    if (seed % WEIGHED_EVERY === 0)
      for (const replica of sim.benign) sim.referee.report(checkMemory(replica, cluster));
    sim.run(0);
  } catch (error) {
    failure = describeFailure(error);
  }
  const readsRoundLog = sim.referee.history.calls.filter(({ wentRoundLog }) => wentRoundLog).length;
  return {
    seed,
    mode,
    replicas,
    machine,
    readsRoundLog,
    ...summary,
    paths: [...stress.paths.reached],
    failure,
  };
}
