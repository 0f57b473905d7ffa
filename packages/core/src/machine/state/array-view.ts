import { STAND_IN } from '../../wire/stand-in.ts';
import { Tag } from '../../wire/values-format.ts';
import { holeAt, NO_HOLES } from '../../wire/values-refusal.ts';
import { GONE, HOLE, type Cell } from './cell.ts';
import { ordinaryProperty } from './outside.ts';
import { unsupported, type Place } from './place.ts';
import { indexOf, targetShowing, View, viewBehind } from './view.ts';
import type { Visit } from './visit.ts';

const TARGET = targetShowing([], (array: unknown[]) => [...array]);

/** Holes take memory here, so a stray index must not make billions. */
const MAX_NEW_HOLES = 2 ** 20;

export class ArrayView extends View {
  constructor(visit: Visit, cell: Cell, place: Place | undefined) {
    super(visit, cell, place, TARGET);
  }

  get length(): number {
    return this.cell.items.length - this.cell.gone;
  }

  tagged(): unknown[] {
    const items: unknown[] = [Tag.array];
    for (let index = 0, { length } = this; index < length; index++) {
      if (!this.holds(index)) throw holeAt(index);
      items.push(this.peek(this.cell.gone + index));
    }
    return items;
  }

  getPrototypeOf(): object {
    return Array.prototype as object;
  }

  get(_target: object, key: string | symbol, receiver: unknown): unknown {
    if (key === STAND_IN) return this;
    if (key === 'length') return this.length;
    const index = indexOf(key);
    if (index >= 0) return this.element(index);
    return METHODS.get(key) ?? Reflect.get(Array.prototype, key, receiver);
  }

  override has(_target: object, key: string | symbol): boolean {
    return this.holds(indexOf(key)) || key in Array.prototype;
  }

  getOwnPropertyDescriptor(_target: object, key: string | symbol): PropertyDescriptor | undefined {
    if (key === 'length') return { value: this.length, writable: true };
    const index = indexOf(key);
    return this.holds(index) ? ordinaryProperty(this.element(index)) : undefined;
  }

  ownKeys(): string[] {
    const keys: string[] = [];
    for (let index = 0; index < this.length; index++) if (this.holds(index)) keys.push(String(index));
    keys.push('length');
    return keys;
  }

  deleteProperty(_target: object, key: string | symbol): boolean {
    const index = indexOf(key);
    if (this.holds(index)) this.write(this.cell.gone + index, HOLE);
    return key !== 'length';
  }

  /** Removing from the front moves nothing, so a queue costs the same at any length. */
  splice(start: number, count: number, values: unknown[]): unknown[] {
    const { cell } = this;
    const added = values.map((value) => this.visit.itemFor(value));
    const removed: unknown[] = [];
    for (let index = start; index < start + count; index++) removed.push(this.element(index));
    const growth = added.length - count;
    if (start === 0 && growth < 0) {
      for (let dropped = 0; dropped < -growth; dropped++) this.write(cell.gone, GONE);
    } else if (growth !== 0) {
      const tail = cell.items.slice(cell.gone + start + count);
      if (growth < 0) this.resize(this.length + growth);
      for (const item of tail) added.push(item);
    }
    added.forEach((item, offset) => this.write(cell.gone + start + offset, item));
    return removed;
  }

  protected assign(key: string, value: unknown): void {
    if (key === 'length') {
      const length = Number(value);
      if (length !== length >>> 0) throw new RangeError('Invalid array length');
      return this.resize(length);
    }
    const index = indexOf(key);
    if (index < 0) throw this.cannotKeep(key);
    if (index > this.length) this.resize(index);
    this.write(this.cell.gone + index, this.visit.itemFor(value));
  }

  private holds(index: number): boolean {
    return index >= 0 && index < this.length && this.cell.items[this.cell.gone + index] !== HOLE;
  }

  private element(index: number): unknown {
    return this.holds(index) ? this.read(this.cell.gone + index) : undefined;
  }

  private resize(length: number): void {
    const { cell } = this;
    if (length - this.length > MAX_NEW_HOLES) {
      throw unsupported(this.place, `it would have a hole at index ${this.length}. ${NO_HOLES}`);
    }
    if (length === 0 && this.length > 0) this.visit.journal.clear(cell);
    while (this.length > length) this.visit.journal.pop(cell);
    while (this.length < length) this.write(cell.items.length, HOLE);
  }
}

const clamp = (number: number, most: number): number => Math.min(Math.max(number, 0), most);
const integerOf = (value: unknown): number => Math.trunc(Number(value)) || 0;

/** The built-in ones work too, but go through the proxy several times for each element that they move. */
const FASTER: Record<string, (view: ArrayView, values: unknown[]) => unknown> = {
  push(view, values) {
    for (const value of values) view.write(view.cell.items.length, view.visit.itemFor(value));
    return view.length;
  },
  shift: (view) => view.splice(0, Math.min(view.length, 1), [])[0],
  unshift(view, values) {
    view.splice(0, 0, values);
    return view.length;
  },
  splice(view, values) {
    const from = integerOf(values[0]);
    const start = clamp(from < 0 ? view.length + from : from, view.length);
    const count = values.length === 1 ? Infinity : integerOf(values[1]);
    return view.splice(start, clamp(count, view.length - start), values.slice(2));
  },
};

const METHODS = new Map<string | symbol, unknown>();
for (const [name, method] of Object.entries(FASTER)) {
  const builtIn = Reflect.get(Array.prototype, name) as (...values: unknown[]) => unknown;
  METHODS.set(name, function (this: object, ...values: unknown[]): unknown {
    const view = viewBehind(this);
    return view instanceof ArrayView ? method(view, values) : builtIn.apply(this, values);
  });
}
