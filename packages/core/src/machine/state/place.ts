import { XPaxosError } from '../../errors.ts';
import { Tag } from '../../wire/values-format.ts';
import { pathOf, type Frame } from '../../wire/values-refusal.ts';
import { GONE, Kind, type Cell } from './cell.ts';

/** How an item was reached, so that an error can name it. */
export interface Place {
  /** Undefined if `holder` is the state itself. */
  readonly outer: Place | undefined;
  readonly holder: Cell;
  readonly items: readonly unknown[];
  readonly at: number;
}

const MAX_STEPS = 32;

export function unsupported(place: Place | undefined, problem: string): XPaxosError {
  const frames: Frame[] = [];
  let rest = place;
  for (; rest && frames.length < MAX_STEPS; rest = rest.outer) frames.unshift(frameOf(rest));
  const path = `state${rest ? '…' : ''}${pathOf(frames)}`;
  return new XPaxosError('UNSUPPORTED_VALUE', `Cannot store ${path}: ${problem}`);
}

function frameOf({ holder, items, at }: Place): Frame {
  const { kind } = holder;
  const key = items[at - 1];
  if (kind !== Kind.array && at % 2 === 1 && (typeof key === 'string' || typeof key === 'number')) {
    return { source: holder, items: [kind === Kind.map ? Tag.map : Tag.object, key], at: 2 };
  }
  let before = 0;
  for (let other = 0; other < at; other++) if (items[other] !== GONE) before++;
  if (kind === Kind.array) return { source: holder, items: [Tag.array], at: before + 1 };
  if (kind === Kind.set) return { source: holder, items: [Tag.set], at: (before >> 1) + 1 };
  return { source: holder, items: [Tag.map], at: before + 1 };
}
