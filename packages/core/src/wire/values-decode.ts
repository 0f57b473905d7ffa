import { Documents } from './msgpack.ts';
import { MAX_VALUE_BYTES, MAX_VALUE_DEPTH, Tag, VALUE_LIMITS } from './values-format.ts';
import { areKeysCrowded } from './values-keys.ts';

const BIGINT_DIGITS = /^(?:0|-?[1-9a-f][0-9a-f]*)$/;
const RESULT_LIMITS = { ...VALUE_LIMITS, items: VALUE_LIMITS.items + 8 };
const DIGIT_NINE = 0x39;
const HIGHEST_INDEX = 2 ** 32 - 2;

/**
 * Decodes untrusted bytes, and throws only `Malformed`. The result shares nothing with the input: bytes
 * come back as a plain `Uint8Array` that fills a buffer of its own.
 */
export function decodeValue(bytes: Uint8Array): unknown {
  const documents = new Documents(bytes);
  if (bytes.length > MAX_VALUE_BYTES) documents.refuse('a value is too large');
  const value = nextValue(documents);
  documents.end();
  return value;
}

/** Like `decodeValue`, for the next of several values that lie end to end. */
function nextValue(documents: Documents): unknown {
  documents.begin(VALUE_LIMITS);
  return readValue(documents, 0, true);
}

/** Like `nextValue`, with room for the log to put the largest and deepest of values into a record. */
export function nextResult(documents: Documents): unknown {
  documents.begin(RESULT_LIMITS);
  return readValue(documents, -1, true);
}

/** Begins on the next value, which must be an array, and gives the number of its elements. */
export function enterArray(documents: Documents): number {
  documents.begin(VALUE_LIMITS);
  const length = documents.enter();
  return length > 0 && documents.leaf() === Tag.array ? length - 1 : documents.refuse('expected an array');
}

/** For a value within `depth` containers. A caller that only checks it need not have its bytes copied. */
export function readValue(documents: Documents, depth: number, copies: boolean): unknown {
  const length = documents.enter() - 1;
  if (length < -1) {
    const leaf = documents.leaf();
    return copies && typeof leaf === 'object' && leaf !== null ? new Uint8Array(leaf as Uint8Array) : leaf;
  }
  const tag = length < 0 ? undefined : documents.leaf();
  if (typeof tag !== 'number') return documents.refuse('a value has no tag');
  if (tag > Tag.set) return readLeaf(documents, tag, length);
  if (depth++ >= MAX_VALUE_DEPTH) return documents.refuse('a value is nested too deeply');
  const isEven = length % 2 === 0;
  if (tag === Tag.object && isEven) return fillObject({}, documents, length / 2, depth, copies);
  if (tag === Tag.bareObject && isEven)
    return fillObject(Object.create(null) as object, documents, length / 2, depth, copies);
  if (tag !== Tag.array && tag !== Tag.set && !(tag === Tag.map && isEven))
    return documents.refuse('a container does not match its tag');
  const items = new Array<unknown>(length);
  for (let index = 0; index < length; index++) items[index] = readValue(documents, depth, copies);
  return tag === Tag.array ? items : collectionOf(items, tag === Tag.map ? 2 : 1, documents);
}

function collectionOf(items: unknown[], step: 1 | 2, documents: Documents): unknown {
  if (areKeysCrowded(items, 0, step)) documents.refuse('too many keys have the same hash');
  const collection = step === 1 ? new Set(items) : mapOf(items);
  return collection.size * step === items.length
    ? collection
    : documents.refuse('a map or set repeats a key');
}

function mapOf(pairs: readonly unknown[]): Map<unknown, unknown> {
  const map = new Map<unknown, unknown>();
  for (let index = 0; index < pairs.length; index += 2) map.set(pairs[index], pairs[index + 1]);
  return map;
}

function fillObject(
  object: object,
  documents: Documents,
  size: number,
  depth: number,
  copies: boolean,
): object {
  let isSparse = false;
  for (let left = size; left > 0; left--) {
    const key = readValue(documents, depth, false);
    if (typeof key !== 'string') return documents.refuse('an object has a key that is not text');
    const value = readValue(documents, depth, copies);
    if (!isSparse && key.charCodeAt(0) <= DIGIT_NINE) isSparse = makeSparse(object);
    if (!(key in object)) (object as Record<string, unknown>)[key] = value;
    else if (Object.hasOwn(object, key)) documents.refuse('an object repeats a key');
    // Assigning to an inherited key would run the setter of `__proto__`, or fail on a frozen prototype.
    else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
  }
  return object;
}

/** V8 makes room for every index below a key such as "1023": 12 KB for 8 bytes of input. Not after one this high. */
function makeSparse(object: object): boolean {
  return (
    Reflect.defineProperty(object, HIGHEST_INDEX, { configurable: true }) &&
    Reflect.deleteProperty(object, HIGHEST_INDEX)
  );
}

function readLeaf(documents: Documents, tag: number, length: number): unknown {
  if (length === 0) {
    if (tag === Tag.undefined) return undefined;
    if (tag === Tag.nan) return NaN;
    if (tag === Tag.negativeZero) return -0;
  } else if (length === 1) {
    const content = documents.leaf();
    if (tag === Tag.date) return dateFrom(content, documents);
    if (tag === Tag.bigint && typeof content === 'string') return bigintFrom(content, documents);
    if (tag === Tag.escapedText && typeof content === 'string') return textFrom(content, documents);
  }
  return documents.refuse('a value does not match its tag');
}

function dateFrom(time: unknown, documents: Documents): Date {
  const date = new Date(typeof time === 'number' ? time : NaN);
  return time === null || date.getTime() === time ? date : documents.refuse('a date is out of range');
}

function bigintFrom(digits: string, documents: Documents): bigint {
  if (!BIGINT_DIGITS.test(digits)) documents.refuse('a bigint is not in hex');
  try {
    return digits.startsWith('-') ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
  } catch (cause) {
    return documents.refuse('a bigint is too large for this JavaScript engine', cause);
  }
}

function textFrom(json: string, documents: Documents): string {
  // Anything but a string would escape the limits on depth and items.
  if (!json.startsWith('"')) documents.refuse('escaped text is not a JSON string');
  try {
    return JSON.parse(json) as string;
  } catch (cause) {
    return documents.refuse('escaped text is not valid JSON', cause);
  }
}
