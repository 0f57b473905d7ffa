import { Malformed } from '../errors.ts';
import { unpack, type Documents } from './msgpack.ts';
import { MAX_VALUE_BYTES, MAX_VALUE_DEPTH, Tag, VALUE_LIMITS } from './values-format.ts';

const BIGINT_DIGITS = /^(?:0|-?[1-9a-f][0-9a-f]*)$/;

/**
 * Decodes untrusted bytes, and throws only `Malformed`. The result shares nothing with the input: bytes
 * come back as a plain `Uint8Array` that fills a buffer of its own.
 */
export function decodeValue(bytes: Uint8Array): unknown {
  if (bytes.length > MAX_VALUE_BYTES) throw new Malformed('a value is too large');
  return fromPlain(unpack(bytes, VALUE_LIMITS), 0);
}

/** Like `decodeValue`, for the next of several values that lie end to end. */
export function nextValue(documents: Documents): unknown {
  return fromPlain(documents.next(VALUE_LIMITS), 0);
}

function fromPlain(plain: unknown, depth: number): unknown {
  if (typeof plain !== 'object' || plain === null) return plain;
  if (!Array.isArray(plain)) return new Uint8Array(plain as Uint8Array);
  const tag: unknown = plain[0];
  if (typeof tag !== 'number') throw new Malformed('a value has no tag');
  if (tag > Tag.set) return leafFrom(tag, plain);
  if (depth >= MAX_VALUE_DEPTH) throw new Malformed('a value is nested too deeply');
  const items = new Array<unknown>(plain.length - 1);
  for (let index = 0; index < items.length; index++) items[index] = fromPlain(plain[index + 1], depth + 1);
  return tag === Tag.array ? items : containerFrom(tag, items);
}

function containerFrom(tag: number, items: unknown[]): unknown {
  if (tag === Tag.set) return setFrom(items);
  if (items.length % 2 === 0) {
    if (tag === Tag.object) return fillObject({}, items);
    if (tag === Tag.bareObject) return fillObject(Object.create(null) as Record<string, unknown>, items);
    if (tag === Tag.map) return mapFrom(items);
  }
  throw new Malformed('a container does not match its tag');
}

function setFrom(members: unknown[]): Set<unknown> {
  const set = new Set(members);
  if (set.size !== members.length) throw new Malformed('a set repeats a member');
  return set;
}

function mapFrom(pairs: unknown[]): Map<unknown, unknown> {
  const map = new Map<unknown, unknown>();
  for (let index = 0; index < pairs.length; index += 2) map.set(pairs[index], pairs[index + 1]);
  if (map.size * 2 !== pairs.length) throw new Malformed('a map repeats a key');
  return map;
}

function fillObject(object: Record<string, unknown>, pairs: unknown[]): object {
  for (let index = 0; index < pairs.length; index += 2) {
    const key = pairs[index];
    const value = pairs[index + 1];
    if (typeof key !== 'string') throw new Malformed('an object has a key that is not text');
    if (!(key in object)) object[key] = value;
    else if (Object.hasOwn(object, key)) throw new Malformed('an object repeats a key');
    // Assigning to an inherited key would run the setter of `__proto__`, or fail on a frozen prototype.
    else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
  }
  return object;
}

function leafFrom(tag: number, plain: unknown[]): unknown {
  if (plain.length === 1) {
    if (tag === Tag.undefined) return undefined;
    if (tag === Tag.nan) return NaN;
    if (tag === Tag.negativeZero) return -0;
  } else if (plain.length === 2) {
    const content = plain[1];
    if (tag === Tag.date) return dateFrom(content);
    if (tag === Tag.bigint && typeof content === 'string') return bigintFrom(content);
    if (tag === Tag.escapedText && typeof content === 'string') return textFrom(content);
  }
  throw new Malformed('a value does not match its tag');
}

function dateFrom(time: unknown): Date {
  const date = new Date(typeof time === 'number' ? time : NaN);
  if (time !== null && date.getTime() !== time) throw new Malformed('a date is out of range');
  return date;
}

function bigintFrom(digits: string): bigint {
  if (!BIGINT_DIGITS.test(digits)) throw new Malformed('a bigint is not in hex');
  try {
    return digits.startsWith('-') ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
  } catch (cause) {
    throw new Malformed('a bigint is too large for this JavaScript engine', { cause });
  }
}

function textFrom(json: string): string {
  // Anything but a string would escape the limits on depth and items.
  if (!json.startsWith('"')) throw new Malformed('escaped text is not a JSON string');
  try {
    return JSON.parse(json) as string;
  } catch (cause) {
    throw new Malformed('escaped text is not valid JSON', { cause });
  }
}
