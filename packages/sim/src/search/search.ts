import type { Violation } from '../checkers/violation.ts';
import { Chooser, walk, type Bound, type Path } from './choice-tree.ts';
import { MILESTONES, Schedule } from './schedule.ts';

export interface SearchOptions {
  /** The replicas to try as the twin, in turn. */
  readonly twins: readonly number[];
  /** A schedule is run if it fits any one of these. */
  readonly bounds: readonly Bound[];
  readonly onProgress?: (schedules: number, twin: number) => void;
}

export interface Finding {
  /** For `replay`. */
  readonly schedule: string;
  readonly departures: readonly string[];
  readonly violation: Violation | undefined;
}

export interface SearchResult {
  schedules: number;
  /** How many schedules reached each milestone. */
  readonly reached: Map<string, number>;
  /** The search stops at the first violation. */
  failure: Finding | undefined;
}

export function search({ twins, bounds, onProgress }: SearchOptions): SearchResult {
  const reached = new Map(MILESTONES.map((milestone) => [milestone, 0]));
  const result: SearchResult = { schedules: 0, reached, failure: undefined };
  for (const twin of twins) {
    walk(bounds, (path) => {
      const chooser = new Chooser(path);
      const outcome = new Schedule(twin, chooser).run();
      for (const [milestone, count] of reached)
        if (outcome.reached.has(milestone)) reached.set(milestone, count + 1);
      result.schedules++;
      onProgress?.(result.schedules, twin);
      const { violation } = outcome;
      if (!violation) return chooser;
      result.failure = { schedule: nameOf(twin, path), departures: chooser.departures, violation };
      return undefined;
    });
    if (result.failure) break;
  }
  return result;
}

function nameOf(twin: number, path: Path): string {
  return [`r${twin}`, ...[...path].map(([number, option]) => `${number}.${option}`)].join();
}

/** Runs one schedule, named by its twin and its departures, as in "r1,0.6,14.2". */
export function replay(schedule: string, trace?: (line: string) => void): Finding {
  if (!/^r[012](,\d+\.[1-9]\d*)*$/.test(schedule))
    throw new Error(
      `"${schedule}" is not a schedule. Give one that the search printed, such as r1,0.6,14.2.`,
    );
  const [twin, ...departures] = schedule.slice(1).split(',');
  const path = new Map(departures.map((departure) => departure.split('.').map(Number) as [number, number]));
  const chooser = new Chooser(path);
  const { violation } = new Schedule(Number(twin), chooser, trace).run();
  if (chooser.departures.length < path.size && !violation)
    throw new Error('The schedule does not fit this code: the run ended before its last choice.');
  return { schedule, departures: chooser.departures, violation };
}
