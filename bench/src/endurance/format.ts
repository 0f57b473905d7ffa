import { spreadOf } from '../statistics.ts';

const COLUMN_WIDTH = 15;

export function figure(value: number, decimals = 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export function speed(mib: number, ms: number): string {
  return `${figure(mib)} MiB in ${figure(ms / 1000, 2)} s, ${figure((mib * 2 ** 20) / ms / 1000)} MB/s`;
}

/** The median and the range. */
export function spread(values: readonly number[], decimals = 0): string {
  const { median, min, max } = spreadOf(values);
  return `${figure(median, decimals)} (${figure(min, decimals)} to ${figure(max, decimals)})`;
}

/** Of fixed width, so that a long run can print its rows as they come. */
export function printRow(...cells: (string | number)[]): void {
  const texts = cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell));
  console.log(texts.map((text) => text.padStart(COLUMN_WIDTH)).join(' '));
}
