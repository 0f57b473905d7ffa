import type { Costs } from './costs.ts';
import type { Sample } from './sweep.ts';

export interface Spread {
  readonly median: number;
  readonly min: number;
  readonly max: number;
}

/** The repeats of one system at one concurrency. */
export interface Point {
  readonly concurrency: number;
  readonly perSecond: Spread;
  readonly p50Ms: Spread;
  readonly p99Ms: Spread;
  /** Medians, for each write. */
  readonly costs: Costs;
}

export interface Summary {
  readonly system: string;
  readonly points: readonly Point[];
  /** The point with the highest median throughput. */
  readonly best: Point;
}

/** One system's best throughput over another's. The spread is that of the ratios within each repeat. */
export interface Ratio {
  readonly system: string;
  readonly over: string;
  readonly ofMedians: number;
  readonly min: number;
  readonly max: number;
}

export function spreadOf(values: readonly number[]): Spread {
  if (values.length === 0) throw new RangeError('A spread needs at least one value.');
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
  return { median, min: sorted[0]!, max: sorted.at(-1)! };
}

function repeatsOf(samples: readonly Sample[], system: string, concurrency: number): Sample[] {
  return samples.filter((sample) => sample.system === system && sample.concurrency === concurrency);
}

function medianCosts(repeats: readonly Costs[]): Costs {
  const names = Object.keys(repeats[0]!) as (keyof Costs)[];
  return Object.fromEntries(
    names.map((name) => [name, spreadOf(repeats.map((costs) => costs[name]!)).median]),
  );
}

export function summarize(samples: readonly Sample[], system: string): Summary {
  const tried = new Set(samples.filter((sample) => sample.system === system).map((s) => s.concurrency));
  const points = [...tried]
    .sort((a, b) => a - b)
    .map((concurrency): Point => {
      const repeats = repeatsOf(samples, system, concurrency);
      const spread = (field: 'perSecond' | 'p50Ms' | 'p99Ms'): Spread =>
        spreadOf(repeats.map((sample) => sample[field]));
      const costs = medianCosts(repeats.map((sample) => sample.costs));
      return {
        concurrency,
        perSecond: spread('perSecond'),
        p50Ms: spread('p50Ms'),
        p99Ms: spread('p99Ms'),
        costs,
      };
    });
  const best = points.reduce((a, b) => (b.perSecond.median > a.perSecond.median ? b : a));
  return { system, points, best };
}

export function ratioOf(samples: readonly Sample[], ours: Summary, theirs: Summary): Ratio {
  const others = repeatsOf(samples, theirs.system, theirs.best.concurrency);
  const { min, max } = spreadOf(
    repeatsOf(samples, ours.system, ours.best.concurrency).map(
      ({ repeat, perSecond }) => perSecond / others.find((other) => other.repeat === repeat)!.perSecond,
    ),
  );
  const ofMedians = ours.best.perSecond.median / theirs.best.perSecond.median;
  return { system: ours.system, over: theirs.system, ofMedians, min, max };
}
