import { STAND_IN } from '../../wire/stand-in.ts';
import { Tag } from '../../wire/values-format.ts';
import { GONE, Kind, type Cell } from './cell.ts';
import { ordinaryProperty } from './outside.ts';
import type { Place } from './place.ts';
import { indexOf, targetShowing, View, viewBehind } from './view.ts';
import type { Visit } from './visit.ts';

abstract class TableView extends View {
  store(key: unknown, value: unknown): void {
    const item = this.visit.itemFor(value);
    let at = this.cell.find(key);
    if (at < 0) {
      at = this.cell.items.length;
      this.write(at, key === 0 ? 0 : key);
    }
    this.write(at + 1, item);
  }

  remove(key: unknown): boolean {
    const at = this.cell.find(key);
    if (at < 0) return false;
    this.write(at, GONE);
    this.write(at + 1, GONE);
    return true;
  }
}

const OBJECT_TARGET = targetShowing({}, (object: object) => ({ ...object }));

export class ObjectView extends TableView {
  constructor(visit: Visit, cell: Cell, place: Place | undefined) {
    super(visit, cell, place, OBJECT_TARGET);
  }

  tagged(): unknown[] {
    const { cell } = this;
    const items: unknown[] = [cell.kind === Kind.object ? Tag.object : Tag.bareObject];
    for (const at of this.placesOfKeys()) items.push(cell.items[at], this.peek(at + 1));
    return items;
  }

  getPrototypeOf(): object | null {
    return this.viewed.kind === Kind.object ? Object.prototype : null;
  }

  get(_target: object, key: string | symbol, receiver: unknown): unknown {
    if (key === STAND_IN) return this;
    const at = this.cell.find(key);
    if (at >= 0) return this.read(at + 1);
    return this.cell.kind === Kind.object ? Reflect.get(Object.prototype, key, receiver) : undefined;
  }

  getOwnPropertyDescriptor(_target: object, key: string | symbol): PropertyDescriptor | undefined {
    const at = this.cell.find(key);
    return at < 0 ? undefined : ordinaryProperty(this.read(at + 1));
  }

  ownKeys(): string[] {
    return this.placesOfKeys().map((at) => this.cell.items[at] as string);
  }

  deleteProperty(_target: object, key: string | symbol): boolean {
    this.remove(key);
    return true;
  }

  protected assign(key: string, value: unknown): void {
    this.store(key, value);
  }

  /** In the language's order: indexes first and rising, and then the others as they were added. */
  private placesOfKeys(): number[] {
    const { cell } = this;
    const indexAt = (at: number): number => indexOf(cell.items[at] as string);
    const ofIndexes: number[] = [];
    const ofNames: number[] = [];
    for (let at = cell.nextKey(0); at < cell.items.length; at = cell.nextKey(at + 2)) {
      (indexAt(at) < 0 ? ofNames : ofIndexes).push(at);
    }
    if (ofIndexes.length === 0) return ofNames;
    return ofIndexes.sort((one, other) => indexAt(one) - indexAt(other)).concat(ofNames);
  }
}

const MAP_TARGET = targetShowing({}, (map: Map<unknown, unknown>) => new Map(map));
const SET_TARGET = targetShowing({}, (set: Set<unknown>) => new Set(set));

/** A Map or a Set. */
export class CollectionView extends TableView {
  readonly isMap: boolean;

  constructor(visit: Visit, cell: Cell, place: Place | undefined) {
    super(visit, cell, place, cell.kind === Kind.map ? MAP_TARGET : SET_TARGET);
    this.isMap = cell.kind === Kind.map;
  }

  tagged(): unknown[] {
    const { cell, isMap } = this;
    const items: unknown[] = [isMap ? Tag.map : Tag.set];
    for (let at = cell.nextKey(0); at < cell.items.length; at = cell.nextKey(at + 2)) {
      items.push(this.peek(at));
      if (isMap) items.push(this.peek(at + 1));
    }
    return items;
  }

  getPrototypeOf(): object {
    return this.isMap ? Map.prototype : Set.prototype;
  }

  get(_target: object, key: string | symbol, receiver: unknown): unknown {
    if (key === STAND_IN) return this;
    const { cell } = this;
    if (key === 'size') return (cell.items.length - cell.gone) / 2;
    return (
      (this.isMap ? MAP_METHODS : SET_METHODS).get(key) ?? Reflect.get(this.getPrototypeOf(), key, receiver)
    );
  }

  getOwnPropertyDescriptor(): undefined {
    return undefined;
  }

  ownKeys(): string[] {
    return [];
  }

  deleteProperty(): boolean {
    return true;
  }

  valueAt(at: number): unknown {
    return this.read(this.isMap ? at + 1 : at);
  }

  protected assign(key: string): void {
    throw this.cannotKeep(key);
  }
}

/** Not a generator, which a `break` would end for good, unlike the iterator of a real Map. */
class Cursor<T> implements Iterator<T, undefined> {
  private readonly view: CollectionView;
  private readonly pick: (at: number) => T;
  private items: unknown[];
  private at = 0;
  private isDone = false;

  constructor(view: CollectionView, pick: (at: number) => T) {
    this.view = view;
    this.pick = pick;
    this.items = view.cell.items;
  }

  next(): IteratorResult<T, undefined> {
    const { cell } = this.view;
    // Within a command, only `clear` replaces the items.
    const at = cell.nextKey(cell.items === this.items ? this.at : 0);
    this.isDone ||= at >= cell.items.length;
    if (this.isDone) return { value: undefined, done: true };
    this.items = cell.items;
    this.at = at + 2;
    return { value: this.pick(at), done: false };
  }
}
// This gives it Symbol.iterator, and the iterator helpers where the engine has them.
Object.setPrototypeOf(Cursor.prototype, Object.getPrototypeOf(Object.getPrototypeOf([].keys())) as object);

type Method = (view: CollectionView, first: unknown, second: unknown) => unknown;

const keys: Method = (view) => new Cursor(view, (at) => view.read(at));
const entries: Method = (view) => new Cursor(view, (at) => [view.read(at), view.valueAt(at)]);

const store: Method = (view, key, value) => {
  view.store(view.visit.itemFor(key), value);
  return view.proxy;
};

const SHARED: Record<string, Method> = {
  keys,
  entries,
  values: (view) => new Cursor(view, (at) => view.valueAt(at)),
  has: (view, key) => view.cell.find(view.visit.itemFor(key)) >= 0,
  delete: (view, key) => view.remove(view.visit.itemFor(key)),
  clear: (view) => view.visit.journal.clear(view.cell),
  forEach(view, callback, self) {
    const cursor = new Cursor(view, (at) => [view.valueAt(at), view.read(at), view.proxy]);
    for (let next = cursor.next(); !next.done; next = cursor.next()) {
      Reflect.apply(callback as () => void, self, next.value);
    }
  },
};

function methodsOf(methods: Record<string | symbol, Method>): Map<string | symbol, unknown> {
  const bound = new Map<string | symbol, unknown>();
  for (const name of Reflect.ownKeys(methods)) {
    const method = methods[name]!;
    bound.set(name, function (this: object, first: unknown, second: unknown): unknown {
      return method(viewBehind(this) as CollectionView, first, second);
    });
  }
  return bound;
}

const MAP_METHODS = methodsOf({
  ...SHARED,
  [Symbol.iterator]: entries,
  set: store,
  get(view, key) {
    const at = view.cell.find(view.visit.itemFor(key));
    return at < 0 ? undefined : view.read(at + 1);
  },
});

const SET_METHODS = methodsOf({
  ...SHARED,
  [Symbol.iterator]: keys,
  add: (view, member) => store(view, member, undefined),
});
