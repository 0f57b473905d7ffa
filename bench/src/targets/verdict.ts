import { figure, spread } from '../endurance/format.ts';
import { spreadOf } from '../statistics.ts';

export interface Quantity {
  readonly unit: string;
  readonly decimals?: number;
  readonly atLeast?: number;
  readonly atMost?: number;
}

/** The median of the repeats and their range, and whether the median meets the target, if there is one. */
export function verdictOn(what: string, values: readonly number[], quantity: Quantity): string {
  const { unit, decimals = 0, atLeast, atMost } = quantity;
  const measured = `${what}: ${spread(values, decimals)} ${unit}.`;
  const target = atLeast ?? atMost;
  if (target === undefined) return measured;
  const { median } = spreadOf(values);
  const [bound, isMet] = atLeast === undefined ? ['most', median <= target] : ['least', median >= target];
  return `${measured} Target: at ${bound} ${figure(target)}; ${isMet ? 'met' : 'MISSED'}.`;
}

export function report(what: string, values: readonly number[], quantity: Quantity): void {
  console.log(verdictOn(what, values, quantity));
}
