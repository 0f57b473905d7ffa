import { XPaxosError } from '../errors.ts';
import { standInBehind, type StandIn } from './stand-in.ts';
import { Packer } from './msgpack.ts';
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
  // A getter may itself encode.
  const packer = idlePacker ?? new Packer();
  idlePacker = undefined;
  addValue(packer, value, label);
  idlePacker = packer;
  return packer.take();
}

/** Like `encodeValue`. After a throw, the caller must take back what was added. */
export function addValue(packer: Packer, value: unknown, label?: string): void {
  const walk = idleWalk ?? new Walk(packer);
  idleWalk = undefined;
  try {
    walk.run(packer, value, label !== undefined && Array.isArray(value));
  } catch (error) {
    const refusal = refusalOfError(error);
    const path = refusal.isAboutWhole ? '' : pathOf(walk.frames);
    const message = `Cannot encode ${label ?? 'value'}${path}: ${refusal.message}`;
    throw new XPaxosError('UNSUPPORTED_VALUE', message, refusal === error ? {} : { cause: error });
  }
  idleWalk = walk;
}

let idlePacker: Packer | undefined;
let idleWalk: Walk | undefined;

/** A small value that our own code packs by itself, which spares it the checks. */
export abstract class Plain {
  abstract addTo(packer: Packer): void;
}

/** A large container that has been walked: where it lies in the packer, and what it cost. */
interface Walked {
  readonly from: number;
  readonly to: number;
  readonly depth: number;
  readonly items: number;
  readonly bytes: number;
}

const ITEMS_WORTH_REMEMBERING = 256;

/** Checks a value and packs it in one pass, so that what is packed is what was checked. */
class Walk {
  /** The containers that it is inside, but for an envelope. Left as it is by a throw, so it then leads to the fault. */
  readonly frames: Frame[] = [];
  private packer: Packer;
  private maxFrames = 0;
  private itemsLeft = 0;
  private bytesLeft = 0;
  private walked: Map<object, Walked> | undefined = undefined;

  constructor(packer: Packer) {
    this.packer = packer;
  }

  run(packer: Packer, value: unknown, isEnvelope: boolean): void {
    const before = packer.untaken;
    this.packer = packer;
    this.maxFrames = MAX_VALUE_DEPTH - (isEnvelope ? 1 : 0);
    this.itemsLeft = VALUE_LIMITS.items;
    this.bytesLeft = MAX_VALUE_BYTES;
    if (isEnvelope) {
      const elements = value as unknown[];
      this.begin(Tag.array, elements.length);
      for (let at = 0; at < elements.length; at++) this.add(elements[at]);
    } else this.add(value);
    this.walked = undefined;
    if (packer.untaken - before > MAX_VALUE_BYTES) throw tooLarge();
  }

  private add(value: unknown): void {
    if (typeof value === 'number') {
      if (Number.isNaN(value)) this.begin(Tag.nan, 0);
      else if (Object.is(value, -0)) this.begin(Tag.negativeZero, 0);
      else this.packer.addNumber(value);
    } else if (typeof value === 'string') this.text(value);
    else if (typeof value === 'boolean' || value === null) this.packer.add(value);
    else if (typeof value === 'object') this.object(value);
    else if (value === undefined) this.begin(Tag.undefined, 0);
    else if (typeof value === 'bigint') {
      this.begin(Tag.bigint, 1);
      this.text(value.toString(16));
    } else throw new Refusal(`it is a ${typeof value}. ${SEND_DATA}`);
  }

  private text(text: string): void {
    this.spend(0, text.length);
    if (text.isWellFormed() && !text.startsWith('\ufeff')) return this.packer.addText(text);
    this.begin(Tag.escapedText, 1);
    this.packer.addText(JSON.stringify(text));
  }

  private object(value: object): void {
    // First, since asking a proxy for its prototype is slow.
    const standIn = standInBehind(value);
    if (!standIn && value instanceof Plain) return value.addTo(this.packer);
    if (!standIn && value instanceof Uint8Array) {
      // A subclass may say anything of its length, and change it between two readings.
      const isPlain = Object.getPrototypeOf(value) === Uint8Array.prototype;
      const bytes = isPlain ? value : new Uint8Array(value.buffer, value.byteOffset, value.length);
      this.spend(VALUE_LIMITS.bytesSurcharge, bytes.length);
      return this.packer.addBytes(bytes);
    }
    if (!standIn && Object.getPrototypeOf(value) === Date.prototype) {
      refuseProperties(value);
      const time = (value as Date).getTime();
      this.begin(Tag.date, 1);
      return this.packer.add(Number.isNaN(time) ? null : time);
    }
    if (this.frames.some((frame) => frame.source === value)) {
      throw new Refusal('it contains itself. Break the cycle, for example by using an id.');
    }
    if (this.frames.length >= this.maxFrames) {
      throw new Refusal(
        `it is nested too deeply (the limit is ${MAX_VALUE_DEPTH} levels, the call's own included). Flatten it.`,
      );
    }
    this.walkOnce(value, standIn);
  }

  // A few dozen objects that share parts can expand past the limits. Adding up known costs finds that at once.
  private walkOnce(value: object, standIn: StandIn | undefined): void {
    const depth = this.frames.length;
    const known = this.walked?.get(value);
    if (known !== undefined && depth <= known.depth) {
      this.spend(known.items, known.bytes);
      return this.packer.repeat(known.from, known.to);
    }
    const { itemsLeft, bytesLeft, packer } = this;
    const from = packer.untaken;
    this.container(value, standIn?.tagged() ?? itemsOf(value));
    const items = itemsLeft - this.itemsLeft;
    if (items < ITEMS_WORTH_REMEMBERING) return;
    this.walked ??= new Map();
    this.walked.set(value, { from, to: packer.untaken, depth, items, bytes: bytesLeft - this.bytesLeft });
  }

  private container(source: object, items: unknown[]): void {
    const tag = items[0] as number;
    if ((tag === Tag.map || tag === Tag.set) && areKeysCrowded(items, 1, tag === Tag.map ? 2 : 1)) {
      throw new Refusal(
        `more than ${MAX_KEYS_PER_BUCKET} of its keys have the same hash in V8, which makes it very slow. Use strings for keys.`,
      );
    }
    this.begin(tag, items.length - 1);
    const frame: Frame = { source, items, at: 1 };
    this.frames.push(frame);
    for (; frame.at < items.length; frame.at++) this.add(items[frame.at]);
    this.frames.pop();
  }

  private begin(tag: number, contents: number): void {
    this.spend(1 + contents, 0);
    this.packer.beginArray(1 + contents);
    this.packer.addNumber(tag);
  }

  /** `bytes` is a lower bound: the exact size is known only after packing. */
  private spend(items: number, bytes: number): void {
    this.itemsLeft -= items;
    this.bytesLeft -= bytes;
    if (this.itemsLeft < 0 || this.bytesLeft < 0) throw tooLarge();
  }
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
