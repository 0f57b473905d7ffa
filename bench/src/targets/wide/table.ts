import { figure, printRow } from '../../endurance/format.ts';
import { spreadOf } from '../../statistics.ts';
import type { TargetOptions } from '../clusters.ts';
import { repeated } from '../timing.ts';
import { SHAPES, type Round, type Timings } from './suite.ts';

export type Measure = (round: Round) => Promise<Timings>;

export function printHeading(title: string): void {
  console.log(`\n${title}`);
  printRow('value', 'call', 'alone, p50 ms', 'a second');
}

/** Prints the medians, after a round to warm up. */
export async function printTimings(
  { concurrency, repeats }: TargetOptions,
  measure: Measure,
  shapes = Object.keys(SHAPES) as Round['shape'][],
): Promise<void> {
  await measure({ shape: shapes[0]!, concurrency });
  for (const shape of shapes) {
    const rounds = await repeated(repeats, () => measure({ shape, concurrency }));
    for (const call of Object.keys(rounds[0]!)) {
      const timings = rounds.map((round) => round[call]!);
      const lone = timings.flatMap(({ loneMs }) => loneMs ?? []);
      const rate = spreadOf(timings.map(({ perSecond }) => perSecond)).median;
      printRow(shape, call, lone.length > 0 ? figure(spreadOf(lone).median, 2) : '', rate);
    }
  }
}
