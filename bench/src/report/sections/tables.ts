// What the sections on comparisons share.
import type { Comparison } from '../../experiments/comparison.ts';
import type { Point, Summary } from '../../statistics.ts';
import type { Block, Table } from '../blocks.ts';
import { decimal, range, warningsOf, whole } from '../wording.ts';

const SPEED = ['Outstanding', 'Writes/s', 'Range', 'p50 ms', 'p99 ms'];
export const CPU = ['CPU µs: primary', 'other replicas', 'load'];

function speedOf({ concurrency, perSecond, p50Ms, p99Ms }: Point): string[] {
  const spread = perSecond.min < perSecond.max ? range(perSecond) : '–';
  return [whole(concurrency), whole(perSecond.median), spread, decimal(p50Ms.median), decimal(p99Ms.median)];
}

export const cpuOf = ({ costs }: Point): string[] =>
  [costs.primaryCpu, costs.otherReplicasCpu, costs.loadCpu].map(decimal);

export const loneMs = ({ points }: Summary): string =>
  decimal(points.find(({ concurrency }) => concurrency === 1)?.p50Ms.median);

export function bestTable({ summaries }: Comparison): Table {
  return [
    ['System', ...SPEED, 'A lone write, p50 ms'],
    ...summaries.map((summary) => [summary.system, ...speedOf(summary.best), loneMs(summary)]),
  ];
}

export function everyPoint({ summaries }: Comparison): Table {
  return [
    ['System', ...SPEED, ...CPU],
    ...summaries.flatMap(({ system, points }) =>
      points.map((point) => [system, ...speedOf(point), ...cpuOf(point)]),
    ),
  ];
}

export const warningBlocks = (comparison: Comparison): Block[] =>
  warningsOf(comparison).map((warning) => ({ warning }));
