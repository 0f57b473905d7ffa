import type { Histogram } from '../api/metrics-types.ts';

const BOUNDS_MS = [0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000];
/** A peak is remembered for between one and two of these. */
const PERIOD_MS = 2500;

export class Timings {
  private readonly counts = BOUNDS_MS.map(() => 0);
  private count = 0;
  private sumMs = 0;

  add(ms: number): void {
    this.count++;
    this.sumMs += ms;
    const bucket = BOUNDS_MS.findIndex((bound) => ms <= bound);
    if (bucket >= 0) this.counts[bucket]!++;
  }

  get histogram(): Histogram {
    let below = 0;
    const buckets = BOUNDS_MS.map((upToMs, index) => ({ upToMs, count: (below += this.counts[index]!) }));
    return { buckets, count: this.count, sumMs: this.sumMs };
  }
}

/** The largest value of the last few seconds. */
export class RecentPeak {
  private period = 0;
  private present = 0;
  private previous = 0;

  add(value: number, now: number): void {
    this.moveTo(now);
    this.present = Math.max(this.present, value);
  }

  at(now: number): number {
    this.moveTo(now);
    return Math.max(this.present, this.previous);
  }

  private moveTo(now: number): void {
    const period = Math.floor(now / PERIOD_MS);
    if (period === this.period) return;
    this.previous = period === this.period + 1 ? this.present : 0;
    this.present = 0;
    this.period = period;
  }
}
