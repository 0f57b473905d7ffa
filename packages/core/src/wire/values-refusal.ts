import { Tag } from './values-format.ts';

export const SEND_DATA =
  'Use only undefined, null, booleans, numbers, bigints, strings, Uint8Array, Date, arrays, plain objects, Map and Set.';
export const NO_HOLES = 'Fill it, or use a Map.';

const IDENTIFIER = /^[A-Za-z_$][\w$]{0,39}$/;

/** A container that the encoder is inside. */
export interface Frame {
  readonly source: object;
  /** Its tag, then its contents. Those before `at` are already packed. */
  readonly items: unknown[];
  at: number;
}

/** The cause and the remedy, still without the path. */
export class Refusal extends Error {
  /** True if no one part is at fault. */
  readonly isAboutWhole: boolean;

  constructor(message: string, isAboutWhole = false) {
    super(message);
    this.isAboutWhole = isAboutWhole;
  }
}

export function holeAt(index: PropertyKey): Refusal {
  return new Refusal(`it has a hole at index ${String(index)}. ${NO_HOLES}`);
}

export function refusalOfClass(value: object): Refusal {
  if (value instanceof Promise) return new Refusal('it is a promise. Use the value that it resolves to.');
  const name = (value as { constructor?: { name?: string } }).constructor?.name;
  const what = name && name !== 'Object' ? `an instance of ${name}` : 'not a plain object';
  return new Refusal(`it is ${what}. ${SEND_DATA}`);
}

/** A getter or a proxy may throw anything. */
export function refusalOfError(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const reason = error instanceof Error ? ` (${error.message})` : '';
  return new Refusal(`reading it failed${reason}. ${SEND_DATA}`);
}

export function pathOf(frames: readonly Frame[]): string {
  return frames.map(stepOf).join('');
}

function stepOf({ items, at }: Frame): string {
  const tag = items[0];
  if (tag === Tag.array) return `[${at - 1}]`;
  if (tag === Tag.set) return `<member ${at - 1}>`;
  const entry = (at - 1) >> 1;
  if (at % 2 === 1) return `<key ${entry}>`;
  const key = items[at - 1];
  if (typeof key !== 'string' && typeof key !== 'number') return `<entry ${entry}>`;
  const literal = JSON.stringify(typeof key === 'string' && key.length > 40 ? `${key.slice(0, 40)}…` : key);
  if (tag === Tag.map) return `.get(${literal})`;
  return IDENTIFIER.test(String(key)) ? `.${key}` : `[${literal}]`;
}
