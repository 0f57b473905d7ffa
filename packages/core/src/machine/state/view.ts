import { standInBehind, type StandIn } from '../../wire/stand-in.ts';
import { Cell, isSettled, Kind } from './cell.ts';
import { bytesOf, type KeptBytes } from './kept-bytes.ts';
import { cannotKeep, ordinaryProperty } from './outside.ts';
import { unsupported, type Place } from './place.ts';
import type { Visit } from './visit.ts';

export function viewBehind(value: object): View | undefined {
  return standInBehind(value) as View | undefined;
}

/** Logging looks at a proxy's target, which is empty, so the target tells it what to show. */
export function targetShowing<T extends object>(target: T, copy: (proxy: never) => unknown): T {
  return Object.assign(target, {
    [Symbol.for('nodejs.util.inspect.custom')](this: never): unknown {
      return copy(this);
    },
  });
}

/** Makes a cell look like an ordinary object for one command or query. It is its own proxy's handler. */
export abstract class View implements ProxyHandler<object>, StandIn {
  readonly visit: Visit;
  readonly place: Place | undefined;
  readonly proxy: object;
  protected readonly viewed: Cell;

  constructor(visit: Visit, cell: Cell, place: Place | undefined, target: object) {
    this.visit = visit;
    this.viewed = cell;
    this.place = place;
    this.proxy = new Proxy(target, this);
  }

  get cell(): Cell {
    this.visit.checkOpen();
    return this.viewed;
  }

  /** The cell, if this view belongs to `visit`. */
  cellIn(visit: Visit): Cell | undefined {
    return this.visit === visit ? this.viewed : undefined;
  }

  abstract tagged(): unknown[];
  abstract getPrototypeOf(): object | null;
  abstract getOwnPropertyDescriptor(target: object, key: string | symbol): PropertyDescriptor | undefined;
  protected abstract assign(key: string, value: unknown): void;

  has(target: object, key: string | symbol): boolean {
    const prototype = this.getPrototypeOf();
    return this.getOwnPropertyDescriptor(target, key) !== undefined || (!!prototype && key in prototype);
  }

  set(_target: object, key: string | symbol, value: unknown, receiver: object): boolean {
    if (receiver !== this.proxy) return Reflect.defineProperty(receiver, key, ordinaryProperty(value));
    if (typeof key === 'symbol') throw this.cannotKeep(key);
    this.assign(key, value);
    return true;
  }

  defineProperty(target: object, key: string | symbol, descriptor: PropertyDescriptor): boolean {
    const merged = { ...this.getOwnPropertyDescriptor(target, key), ...descriptor };
    if (!merged.writable || !merged.enumerable || !merged.configurable || merged.get || merged.set) {
      throw this.cannotKeep(key);
    }
    return this.set(target, key, merged.value, this.proxy);
  }

  setPrototypeOf(): boolean {
    throw unsupported(this.place, 'its prototype cannot change. Store a new object instead.');
  }

  preventExtensions(): boolean {
    throw unsupported(this.place, 'it cannot be frozen or sealed. Leave it open to change.');
  }

  /** What a handler gets for the item at this position. */
  read(at: number): unknown {
    const item = this.cell.items[at];
    return typeof item === 'object' && item !== null ? this.visit.faceOf(item, this.placeOf(at)) : item;
  }

  /** Overwrites or appends an item, as `Visit.itemFor` gives it. */
  write(at: number, item: unknown): void {
    const { cell, visit } = this;
    if (at < cell.items.length) visit.journal.put(cell, at, item);
    else visit.journal.push(cell, item);
    if (!isSettled(item)) visit.settleLater(this.placeOf(at));
  }

  /** Like `read`, for `tagged`. Bytes that the handler has not seen need no copy. */
  protected peek(at: number): unknown {
    const item = this.cell.items[at];
    const isBytes = item instanceof Cell && item.kind === Kind.bytes;
    return isBytes ? (item.face ?? bytesOf(item.items[0] as KeptBytes)) : this.read(at);
  }

  protected cannotKeep(key: PropertyKey): Error {
    return unsupported(this.place, cannotKeep(key));
  }

  private placeOf(at: number): Place {
    return { outer: this.place, holder: this.viewed, items: this.viewed.items, at };
  }
}

/** The array index that a property key stands for, or -1. */
export function indexOf(key: string | symbol): number {
  if (typeof key === 'symbol' || !(key.charCodeAt(0) <= 57)) return -1;
  const index = Number(key) >>> 0;
  return index < 2 ** 32 - 1 && String(index) === key ? index : -1;
}
