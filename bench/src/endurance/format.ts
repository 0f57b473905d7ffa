import { spreadOf } from '../statistics.ts';

const COLUMN_WIDTH = 15;

export function figure(value: number, decimals = 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** The median and the range. */
export function spread(values: readonly number[]): string {
  const { median, min, max } = spreadOf(values);
  return `${figure(median)} (${figure(min)} to ${figure(max)})`;
}

/** Of fixed width, so that a long run can print its rows as they come. */
export function printRow(...cells: (string | number)[]): void {
  const texts = cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell));
  console.log(texts.map((text) => text.padStart(COLUMN_WIDTH)).join(' '));
}
