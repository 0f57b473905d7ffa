import type { AnyMachine, Settings } from '@xpaxos/core';
import type { Call, Operation } from '../checkers/history.ts';
import type { Violation } from '../checkers/violation.ts';
import type { Simulation } from '../simulation.ts';
import type { Random } from '../world/random.ts';
import type { Audience } from './audience.ts';
import type { RarePaths } from './rare-paths.ts';

export type Plan = Omit<Settings, 'idWindow' | 'retain' | 'replicaCommands'>;

/** Room for the name, the tag and the other fields beside the padding. */
const ENVELOPE_BYTES = 128;

/** The machine that one seed runs, with its callers and their checks. */
export interface Subject {
  readonly machine: AnyMachine;
  /** In place of the planned ones. */
  readonly settings: Partial<Settings>;
  readonly operation: (random: Random) => Operation;
  audiences(sim: Simulation, paths: RarePaths): readonly Audience[];
  /** For the history of a whole run. */
  check(calls: readonly Call[]): Violation | undefined;
}

/** Gives the sizes of paddings: none, but in a few runs now and then nearly the most that is allowed. */
export function largeSizes(planner: Random, { maxOperationBytes }: Plan): (random: Random) => number {
  const share = planner.chance(0.12) ? planner.pick([0.01, 0.01, 0.02, 0.08]) : 0;
  return (random) =>
    random.chance(share) ? random.integer(maxOperationBytes / 4, maxOperationBytes - ENVELOPE_BYTES) : 0;
}
