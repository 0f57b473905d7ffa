import { XPaxosError } from '../errors.ts';
import { standInBehind, type StandIn } from './stand-in.ts';
import { pack } from './msgpack.ts';
import { MAX_VALUE_BYTES, MAX_VALUE_DEPTH, Tag, VALUE_LIMITS } from './values-format.ts';
import { areKeysCrowded, MAX_KEYS_PER_BUCKET } from './values-keys.ts';
import { holeAt, pathOf, Refusal, refusalOfClass, refusalOfError, SEND_DATA } from './values-refusal.ts';
import type { Frame } from './values-refusal.ts';

/**
 * Encodes undefined, null, booleans, numbers, bigints, strings, bytes, dates, arrays, plain objects, maps and
 * sets, in their own order, so that `decodeValue` gives them back exactly. Anything else is refused with
 * `UNSUPPORTED_VALUE`. Any subclass of `Uint8Array` counts as its bytes, a getter as what it returns, and an
 * object that is reached twice as two objects. Two things are too costly to look for, and are left out:
 * properties added to a `Uint8Array`, and non-enumerable ones added to an array.
 *
 * With a `label`, `value` is an array of ours whose last element is the user's, and paths start at the label.
 */
export function encodeValue(value: unknown, label?: string): Uint8Array {
  const bytes = pack(plainOf(value, label));
  if (bytes.length <= MAX_VALUE_BYTES) return bytes;
  throw new XPaxosError('UNSUPPORTED_VALUE', `Cannot encode ${label ?? 'value'}: ${tooLarge().message}`);
}

/** What `encodeValue` packs. It shares its bytes with `value`, so pack it at once. */
export function plainOf(value: unknown, label?: string): unknown {
  const walk = new Walk();
  const isEnvelope = label !== undefined && Array.isArray(value);
  try {
    return isEnvelope ? walk.envelope(value) : walk.toPlain(value);
  } catch (error) {
    const refusal = refusalOfError(error);
    const path = refusal.isAboutWhole ? '' : pathOf(walk.frames.slice(isEnvelope ? 1 : 0));
    const message = `Cannot encode ${label ?? 'value'}${path}: ${refusal.message}`;
    throw new XPaxosError('UNSUPPORTED_VALUE', message, refusal === error ? {} : { cause: error });
  }
}

/** A small value that our own code gives in the form that is packed, which spares it the checks. */
export class Plain {
  readonly items: readonly [tag: number, ...contents: (string | number)[]];

  constructor(items: Plain['items']) {
    this.items = items;
  }
}

/** A large container that has been walked, and what that cost. */
interface Walked {
  readonly plain: unknown[];
  readonly depth: number;
  readonly items: number;
  readonly bytes: number;
}

const ITEMS_WORTH_REMEMBERING = 256;

/** Copies a value into plain arrays, so that what is packed is what was checked. */
class Walk {
  /** Left as it is by a throw, so it then leads to the fault. */
  readonly frames: Frame[] = [];
  private itemsLeft = VALUE_LIMITS.items;
  private bytesLeft = MAX_VALUE_BYTES;
  private walked: Map<object, Walked> | undefined;

  envelope(elements: unknown[]): unknown[] {
    return this.container(elements, prepend(Tag.array, elements));
  }

  toPlain(value: unknown): unknown {
    switch (typeof value) {
      case 'boolean':
        return value;
      case 'number':
        if (Number.isNaN(value)) return this.counted([Tag.nan]);
        return Object.is(value, -0) ? this.counted([Tag.negativeZero]) : value;
      case 'string':
        this.spend(0, value.length);
        if (value.isWellFormed() && !value.startsWith('\ufeff')) return value;
        return this.counted([Tag.escapedText, JSON.stringify(value)]);
      case 'undefined':
        return this.counted([Tag.undefined]);
      case 'bigint':
        return this.counted([Tag.bigint, this.toPlain(value.toString(16))]);
      case 'object':
        return value === null ? null : this.object(value);
      default:
        throw new Refusal(`it is a ${typeof value}. ${SEND_DATA}`);
    }
  }

  private object(value: object): unknown {
    if (value instanceof Plain) return value.items;
    const standIn = standInBehind(value);
    if (!standIn && value instanceof Uint8Array) {
      this.spend(VALUE_LIMITS.bytesSurcharge, value.length);
      // A subclass may say anything of its length, and change it between two readings.
      const isPlain = Object.getPrototypeOf(value) === Uint8Array.prototype;
      return isPlain ? value : new Uint8Array(value.buffer, value.byteOffset, value.length);
    }
    if (!standIn && Object.getPrototypeOf(value) === Date.prototype) {
      refuseProperties(value);
      const time = (value as Date).getTime();
      return this.counted([Tag.date, Number.isNaN(time) ? null : time]);
    }
    if (this.frames.some((frame) => frame.source === value)) {
      throw new Refusal('it contains itself. Break the cycle, for example by using an id.');
    }
    if (this.frames.length >= MAX_VALUE_DEPTH) {
      throw new Refusal(
        `it is nested too deeply (the limit is ${MAX_VALUE_DEPTH} levels, the call's own included). Flatten it.`,
      );
    }
    return this.walkedOnce(value, standIn);
  }

  // A few dozen objects that share parts can expand past the limits. Adding up known costs finds that at once.
  private walkedOnce(value: object, standIn: StandIn | undefined): unknown[] {
    const depth = this.frames.length;
    const known = this.walked?.get(value);
    if (known !== undefined && depth <= known.depth) {
      this.spend(known.items, known.bytes);
      return known.plain;
    }
    const { itemsLeft, bytesLeft } = this;
    const plain = this.container(value, standIn?.tagged() ?? itemsOf(value));
    const items = itemsLeft - this.itemsLeft;
    if (items >= ITEMS_WORTH_REMEMBERING) {
      this.walked ??= new Map();
      this.walked.set(value, { plain, depth, items, bytes: bytesLeft - this.bytesLeft });
    }
    return plain;
  }

  private container(source: object, items: unknown[]): unknown[] {
    const tag = items[0];
    if ((tag === Tag.map || tag === Tag.set) && areKeysCrowded(items, 1, tag === Tag.map ? 2 : 1)) {
      throw new Refusal(
        `more than ${MAX_KEYS_PER_BUCKET} of its keys have the same hash in V8, which makes it very slow. Use strings for keys.`,
      );
    }
    const frame: Frame = { source, items: this.counted(items), at: 1 };
    this.frames.push(frame);
    for (; frame.at < items.length; frame.at++) items[frame.at] = this.toPlain(items[frame.at]);
    this.frames.pop();
    return items;
  }

  private counted(items: unknown[]): unknown[] {
    this.spend(items.length, 0);
    return items;
  }

  /** `bytes` is a lower bound: the exact size is known only after packing. */
  private spend(items: number, bytes: number): void {
    this.itemsLeft -= items;
    this.bytesLeft -= bytes;
    if (this.itemsLeft < 0 || this.bytesLeft < 0) throw tooLarge();
  }
}

function prepend(tag: number, elements: unknown[]): unknown[] {
  const items = new Array<unknown>(elements.length + 1);
  items[0] = tag;
  for (let index = 0; index < elements.length; index++) items[index + 1] = elements[index];
  return items;
}

function itemsOf(value: object): unknown[] {
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return objectItems(Tag.object, value);
  if (prototype === Array.prototype && Array.isArray(value)) return arrayItems(value);
  if (prototype === null) return objectItems(Tag.bareObject, value);
  if (prototype !== Map.prototype && prototype !== Set.prototype) throw refusalOfClass(value);
  refuseProperties(value);
  if (value instanceof Set) return [Tag.set, ...(value as Set<unknown>)];
  const items: unknown[] = [Tag.map];
  for (const [key, member] of value as Map<unknown, unknown>) items.push(key, member);
  return items;
}

function arrayItems(array: unknown[]): unknown[] {
  const { length } = array;
  if (length > VALUE_LIMITS.items) throw tooLarge();
  const items = new Array<unknown>(length + 1);
  items[0] = Tag.array;
  for (let index = 0; index < length; index++) {
    if (!(index in array)) throw holeAt(index);
    items[index + 1] = array[index];
  }
  // Unlike listing the keys, this makes no string for each index.
  if (Object.values(array).length !== length) throw lostProperty(Object.keys(array)[length]);
  const [symbol] = Object.getOwnPropertySymbols(array);
  if (symbol !== undefined) throw lostProperty(symbol);
  return items;
}

function objectItems(tag: number, object: object): unknown[] {
  const keys = Object.keys(object);
  // Together these two take half the time of `Reflect.ownKeys`.
  if (Object.getOwnPropertyNames(object).length + Object.getOwnPropertySymbols(object).length !== keys.length)
    throw lostProperty(Reflect.ownKeys(object).find((key, index) => key !== keys[index]));
  const items: unknown[] = [tag];
  for (const key of keys) items.push(key, (object as Record<string, unknown>)[key]);
  return items;
}

function refuseProperties(value: object): void {
  const [key] = Reflect.ownKeys(value);
  if (key !== undefined) throw lostProperty(key);
}

function lostProperty(key: PropertyKey | undefined): Refusal {
  return new Refusal(
    `its property ${String(key)} would be lost. Remove it, or put it under an enumerable string key of a plain object.`,
  );
}

function tooLarge(): Refusal {
  return new Refusal(
    `it holds more than ${VALUE_LIMITS.items} items or ${MAX_VALUE_BYTES / 2 ** 20} MiB, counting a Uint8Array as ${VALUE_LIMITS.bytesSurcharge + 1} items and a shared part each time it is reached. Split it into smaller values.`,
    true,
  );
}
