import { hashOfNumber, hashOfText, KeyIndex } from './key-index.ts';

/** The numbers are stored in snapshots: never change or reuse one. */
export const Kind = { array: 0, object: 1, bareObject: 2, map: 3, set: 4, date: 5, bytes: 6 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** Stands where an item was removed, so that the others stay in place and an undo can put it back. */
export const GONE = Symbol('gone');
/** An array may have holes while a command runs. */
export const HOLE = Symbol('hole');

/** Tables up to this size are searched from end to end. */
const UNINDEXED_ITEMS = 16;

let serial = 0;
const nextSerial = (): number => (serial = (serial + 1) % 2 ** 27);
const serials = new WeakMap<object, number>();

function hashOf(key: unknown): number {
  if (typeof key === 'string') return hashOfText(key);
  if (typeof key === 'number') return hashOfNumber(key);
  if (typeof key === 'bigint') return hashOfText(key.toString(16));
  if (typeof key !== 'object' || key === null) return 0;
  if (key instanceof Cell) return hashOfNumber(key.stamp);
  if (!serials.has(key)) serials.set(key, nextSerial());
  return hashOfNumber(serials.get(key)!);
}

/**
 * One object of a plain state. Handlers never see it. Between commands its items are primitives and cells:
 * - an array has its elements, after any that are GONE;
 * - a table (object, Map or Set) has keys and values in turn, in the order of their insertion;
 * - a date has its time, and bytes have one `KeptBytes`.
 */
export class Cell {
  /** A serial number to hash by, and the kind, in one field because there are millions of cells. */
  readonly stamp: number;
  items: unknown[];
  /** How many items are GONE. */
  gone = 0;
  index: KeyIndex | undefined = undefined;
  /** The last snapshot that reached this cell or was running when it was made, and its number there. */
  epoch = 0;
  id = -1;
  /** What stands for this cell in the running handler. */
  face: object | undefined = undefined;

  constructor(kind: Kind, items: unknown[]) {
    this.stamp = nextSerial() * 8 + kind;
    this.items = items;
  }

  get kind(): Kind {
    return (this.stamp & 7) as Kind;
  }

  get isTable(): boolean {
    return this.kind >= Kind.object && this.kind <= Kind.set;
  }

  /** Where this key is among the items, or -1. */
  find(key: unknown): number {
    const { items, index } = this;
    if (index === undefined) {
      for (let at = 0; at < items.length; at += 2) if (isSameKey(items[at], key)) return at;
      return -1;
    }
    const hash = hashOf(key);
    for (let entry = index.head(hash); entry >= 0; entry = index.after(entry)) {
      if (index.hashes[entry] === hash && isSameKey(items[entry * 2], key)) return entry * 2;
    }
    return -1;
  }

  /** Where the first key at or after `from` is, or the end of the items. */
  nextKey(from: number): number {
    const { items, index } = this;
    const first = (index?.first ?? 0) * 2;
    let at = Math.max(from, first);
    while (at < items.length && items[at] === GONE) at += 2;
    // A table that is used as a queue would otherwise pass all its removed entries each time.
    if (index && from <= first) index.first = at / 2;
    return at;
  }

  /** Takes items that `fill` is yet to set, each once. */
  reserve(items: unknown[]): void {
    this.items = items;
    if (this.isTable && items.length > UNINDEXED_ITEMS) this.index = new KeyIndex(items.length / 2);
  }

  fill(at: number, item: unknown): void {
    this.items[at] = item;
    if (item === GONE) this.gone++;
    else if (this.index && at % 2 === 0) this.index.link(at / 2, hashOf(item));
  }

  put(at: number, item: unknown): void {
    this.vacate(at);
    this.fill(at, item);
  }

  push(item: unknown): void {
    const at = this.items.length;
    const room = this.index ? this.index.hashes.length * 2 : UNINDEXED_ITEMS;
    if (at >= room && this.isTable) this.growIndex();
    this.fill(at, item);
  }

  pop(): void {
    this.vacate(this.items.length - 1);
    this.items.pop();
  }

  get isSparse(): boolean {
    return this.gone * 2 > this.items.length;
  }

  /** Drops what is GONE. The old array of items is left as it is, for a snapshot may be reading it. */
  compact(): void {
    const count = this.items.length - this.gone;
    const { items, index } = this;
    this.index =
      count > UNINDEXED_ITEMS ? index?.resized(capacityFor(count), items.length / 2, true) : undefined;
    // `filter` would grow its result as it goes.
    const kept = new Array<unknown>(count);
    for (let from = 0, to = 0; to < count; from++) if (items[from] !== GONE) kept[to++] = items[from];
    this.items = kept;
    this.gone = 0;
  }

  private vacate(at: number): void {
    if (this.items[at] === GONE) this.gone--;
    else if (this.index && at % 2 === 0) this.index.unlink(at / 2);
  }

  private growIndex(): void {
    const { items } = this;
    if (this.index) {
      this.index = this.index.resized(capacityFor(items.length), items.length / 2, false);
      return;
    }
    this.index = new KeyIndex(items.length);
    for (let at = 0; at < items.length; at += 2) {
      if (items[at] !== GONE) this.index.link(at / 2, hashOf(items[at]));
    }
  }
}

/** With room for over twice its entries, a table of steady size is compacted before it has to grow again. */
function capacityFor(itemCount: number): number {
  return Math.ceil((itemCount / 2) * 2.25);
}

function isSameKey(one: unknown, other: unknown): boolean {
  return one === other || (one !== one && other !== other);
}

/** Whether an item may stay in a cell after its command. */
export function isSettled(item: unknown): boolean {
  if (typeof item === 'object') return item === null || item instanceof Cell;
  return typeof item === 'symbol' ? item === GONE : typeof item !== 'function';
}
