import { holeAt, Refusal, refusalOfClass } from '../../wire/values-refusal.ts';
import { Kind } from './cell.ts';
import { bytesOf, keepBytes, type KeptBytes } from './kept-bytes.ts';

/** What an ordinary object holds, laid out as a cell would hold it. */
export interface Contents {
  readonly kind: Kind;
  readonly items: unknown[];
}

/** Looks one level deep, runs no getter, and throws a `Refusal` for what a state cannot hold. */
export function contentsOf(value: object): Contents {
  if (value instanceof Uint8Array) return { kind: Kind.bytes, items: [keepBytes(value)] };
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return { kind: Kind.object, items: propertiesOf(value) };
  if (prototype === null) return { kind: Kind.bareObject, items: propertiesOf(value) };
  if (prototype === Array.prototype && Array.isArray(value)) {
    return { kind: Kind.array, items: elementsOf(value) };
  }
  if (prototype !== Map.prototype && prototype !== Set.prototype && prototype !== Date.prototype) {
    throw refusalOfClass(value);
  }
  const [extra] = Reflect.ownKeys(value);
  if (extra !== undefined) throw new Refusal(cannotKeep(extra));
  if (value instanceof Date) return { kind: Kind.date, items: [value.getTime()] };
  const isMap = value instanceof Map;
  const collection = value as Map<unknown, unknown>;
  const items = new Array<unknown>(collection.size * 2);
  let at = 0;
  collection.forEach((member, key) => {
    items[at++] = key;
    items[at++] = isMap ? member : undefined;
  });
  return { kind: isMap ? Kind.map : Kind.set, items };
}

export function cannotKeep(key: PropertyKey): string {
  return `its property ${String(key)} cannot be kept. Use an ordinary value, with no getter or setter, under an enumerable string key of a plain object.`;
}

function dataOf(object: object, key: PropertyKey): unknown {
  const descriptor = Reflect.getOwnPropertyDescriptor(object, key);
  if (!descriptor) throw holeAt(key);
  if (typeof key === 'symbol' || !descriptor.enumerable || !('value' in descriptor)) {
    throw new Refusal(cannotKeep(key));
  }
  return descriptor.value;
}

function propertiesOf(object: object): unknown[] {
  const keys = Reflect.ownKeys(object);
  const items = new Array<unknown>(keys.length * 2);
  for (let entry = 0; entry < keys.length; entry++) {
    items[entry * 2] = keys[entry];
    items[entry * 2 + 1] = dataOf(object, keys[entry]!);
  }
  return items;
}

function elementsOf(array: unknown[]): unknown[] {
  const items = new Array<unknown>(array.length);
  for (let at = 0; at < items.length; at++) items[at] = dataOf(array, at);
  // The indexes come first, and then "length".
  const extra = Reflect.ownKeys(array)[items.length + 1];
  if (extra !== undefined) throw new Refusal(cannotKeep(extra));
  return items;
}

/** Makes `value` hold `contents` again, unless it has been frozen. */
export function refill(value: object, { kind, items }: Contents): void {
  if (kind === Kind.bytes) {
    const bytes = bytesOf(items[0] as KeptBytes);
    if ((value as Uint8Array).length === bytes.length && bytes.length > 0) (value as Uint8Array).set(bytes);
  } else if (kind === Kind.date) {
    Date.prototype.setTime.call(value, items[0] as number);
  } else if (kind === Kind.array) {
    Reflect.set(value, 'length', items.length);
    items.forEach((item, at) => Reflect.set(value, at, item));
  } else if (value instanceof Map || value instanceof Set) {
    value.clear();
    for (let at = 0; at < items.length; at += 2) {
      if (value instanceof Map) value.set(items[at], items[at + 1]);
      else value.add(items[at]);
    }
  } else {
    for (const key of Reflect.ownKeys(value)) Reflect.deleteProperty(value, key);
    for (let at = 0; at < items.length; at += 2) {
      Reflect.defineProperty(value, items[at] as string, ordinaryProperty(items[at + 1]));
    }
  }
}

export function ordinaryProperty(value: unknown): PropertyDescriptor {
  return { value, writable: true, enumerable: true, configurable: true };
}
