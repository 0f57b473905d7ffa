// What the terminal and the page both say.
import type { Comparison } from '../experiments/comparison.ts';
import type { Spread } from '../statistics.ts';
import type { Sample } from '../sweep.ts';

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

/** Three figures, or a dash for what was not measured. */
export function decimal(value: number | undefined): string {
  if (value === undefined) return '–';
  return value >= 100 ? whole(value) : value.toFixed(value < 0.1 ? 3 : value < 10 ? 2 : 1);
}

export const range = (
  { min, max }: Omit<Spread, 'median'>,
  format: (value: number) => string = whole,
): string => `${format(min)}–${format(max)}`;

export function formatSample({ system, concurrency, perSecond, p50Ms, p99Ms }: Sample): string {
  return `${system}, ${whole(concurrency)} outstanding: ${whole(perSecond)} writes/s, p50 ${decimal(p50Ms)} ms, p99 ${decimal(p99Ms)} ms`;
}

export function loadOf({ clients, seconds, repeats, rate }: Comparison['settings']): string {
  const from = clients === 1 ? 'one client' : `${whole(clients)} clients`;
  const loop =
    rate === undefined
      ? 'in a closed loop'
      : `offered at ${whole(rate)} a second, and timed from when each was due`;
  const runs =
    repeats === 1
      ? `one run of ${+seconds.toFixed(2)} s`
      : `medians of ${repeats} × ${seconds} s, taken in turn`;
  return `from ${from}, ${loop}; ${runs}.`;
}

export function findingsOf({ ratios, settings }: Comparison): string[] {
  return ratios.map((ratio) => {
    const spread = settings.repeats > 1 ? ` (${range(ratio, decimal)} by repeat)` : '';
    return `${ratio.system} has ${decimal(ratio.ofMedians)} times the throughput of ${ratio.over}${spread}.`;
  });
}

export function warningsOf({ skipped, samples }: Comparison): string[] {
  const warnings = skipped.map(({ name, missing }) => `${name} was not measured: ${missing}`);
  if (samples.some(({ endedEarly }) => endedEarly))
    warnings.push('Some runs ended early, to bound the use of disk.');
  return warnings;
}
