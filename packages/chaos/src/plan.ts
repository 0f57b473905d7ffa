import { rmSync } from 'node:fs';
import { join } from 'node:path';

/** What the launcher tells the conductor. */
export interface Plan {
  readonly minutes: number;
  readonly seed: number;
  readonly without: string | undefined;
  /** This run's own. It keeps the timeline and the logs. */
  readonly folder: string;
}

export const EXIT = { passed: 0, violation: 1, couldNotRun: 2, interrupted: 130 } as const;
export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** For bundles, keys and data, none of which outlives the run. */
export function workPath({ folder }: Plan, ...names: string[]): string {
  return join(folder, 'work', ...names);
}

export function removeWork(plan: Plan): void {
  rmSync(workPath(plan), { recursive: true, force: true, maxRetries: 5 });
}
