// What the terminal and the page both say.
import type { Point, Spread, Summary } from '../statistics.ts';
import { DISK_BUDGET_BYTES } from '../sweep.ts';
import type { Report } from './report.ts';

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
export const decimal = (value: number): string => value.toFixed(value < 10 ? 2 : 1);
const range = ({ min, max }: Omit<Spread, 'median'>, format = whole): string =>
  `${format(min)}–${format(max)}`;

export function workloadOf({ settings: { size, seconds, repeats, rate } }: Report): string {
  const loop =
    rate === undefined
      ? 'in a closed loop'
      : `offered at ${whole(rate)} a second, and timed from when each was due`;
  return `Writes of ${whole(size)} bytes ${loop}; medians of ${repeats} × ${seconds} s, taken in turn.`;
}

/** The first row is the heading. */
export function tableOf({ summaries }: Report): string[][] {
  const row = ({ system, best, points }: Summary, point: Point): string[] => [
    system,
    whole(point.concurrency),
    whole(point.perSecond.median),
    range(point.perSecond),
    decimal(point.p50Ms.median),
    decimal(point.p99Ms.median),
    point === best && points.length > 1 ? 'best' : '',
  ];
  return [
    ['system', 'outstanding', 'writes/s', 'min–max', 'p50 ms', 'p99 ms', ''],
    ...summaries.flatMap((summary) => summary.points.map((point) => row(summary, point))),
  ];
}

export function findingsOf({ ratios }: Report): string[] {
  return ratios.map(
    (ratio) =>
      `At its best ${ratio.system} has ${decimal(ratio.ofMedians)} times the throughput of ${ratio.over} at its best (${range(ratio, decimal)} by repeat).`,
  );
}

export function methodOf({ systems, hardware: { cpu, cores, memoryGiB, os, node } }: Report): string[] {
  return [
    ...systems.map(({ name, description }) => `${name}: ${description}`),
    'After every run, each acknowledged write was found applied exactly once.',
    `All processes shared one machine, on loopback: ${cpu}, ${cores} cores, ${memoryGiB} GiB, ${os}, Node ${node}.`,
  ];
}

export function warningsOf({ skipped, hardware, samples, settings }: Report): string[] {
  const warnings = skipped.map(({ name, missing }) => `${name} was not measured: ${missing}`);
  if (hardware.dataInMemory) {
    warnings.push(
      'The data directory is in memory, so syncing cost nothing. Give --dir a directory on a disk.',
    );
  }
  if (samples.some(({ operations }) => operations * settings.size >= DISK_BUDGET_BYTES)) {
    warnings.push(
      `Some runs ended early, after ${DISK_BUDGET_BYTES / 2 ** 30} GiB, to bound the use of disk.`,
    );
  }
  return warnings;
}
