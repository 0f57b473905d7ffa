// Mutates MessagePack as a tree, and goes on into bytes that hold further documents: entries, bundles, values.
import { Packr } from 'msgpackr';
import { unlessMalformed } from '../../../core/src/wire/codec.ts';
import { Documents } from '../../../core/src/wire/msgpack.ts';
import { VALUE_LIMITS } from '../../../core/src/wire/values-format.ts';
import type { Random } from '../../../sim/src/world/random.ts';
import { edgeNumber, mutateBytes } from './bytes.ts';
import { mutateWords } from './words.ts';

const MAX_REPEATED_BYTES = 256 * 1024;
/** At the limits of lists in messages, and one beyond. */
const LENGTHS = [2, 3, 16, 17, 64, 65, 1024, 1025, 2049, 6437, 30_001, 2 ** 17];
const ODD_ITEMS = [
  null,
  true,
  false,
  0,
  -1,
  0.5,
  NaN,
  Infinity,
  2n ** 63n,
  '',
  [],
  {},
  new Date(0),
  Buffer.of(),
];

// Unlike our own, this packer also writes the types that we must refuse.
const packr = new Packr({ useRecords: false });
const pack = (item: unknown): Uint8Array => new Uint8Array(packr.pack(item));

export interface Mutation {
  readonly random: Random;
  /** Parts of another input. */
  readonly donors: readonly unknown[];
  /** Makes the signature on a changed line valid again. */
  readonly mend: (line: string) => string;
}

function documentsIn(bytes: Uint8Array): unknown[] | undefined {
  return unlessMalformed(() => {
    const documents = new Documents(bytes);
    const found = [documents.next(VALUE_LIMITS)];
    while (!documents.isAtEnd) found.push(documents.next(VALUE_LIMITS));
    return found;
  });
}

/** The item itself, and some of what is within it. */
export function partsOf(item: unknown, depth = 0): unknown[] {
  const within = item instanceof Uint8Array ? documentsIn(item) : item;
  if (!Array.isArray(within) || depth > 8) return [item];
  return [item, ...within.slice(0, 16).flatMap((part) => partsOf(part, depth + 1))];
}

export function mutateDocuments(bytes: Uint8Array, mutation: Mutation): Uint8Array {
  const { random, donors } = mutation;
  const documents = random.chance(0.9) ? documentsIn(bytes) : undefined;
  if (!documents) return mutateBytes(bytes, pack(random.pick(donors)), random);
  return Buffer.concat(mutateList(documents, mutation).map(pack));
}

function isAlike(a: unknown, b: unknown): boolean {
  if (typeof a === 'string' && typeof b === 'string') return a.length >> 5 === b.length >> 5;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length;
  return typeof a === typeof b && a instanceof Uint8Array === b instanceof Uint8Array;
}

function mutateItem(item: unknown, mutation: Mutation): unknown {
  const { random, donors, mend } = mutation;
  const alike = (): unknown => random.pick([item, ...donors.filter((donor) => isAlike(donor, item))]);
  if (random.chance(0.06)) return random.pick([alike, alike, () => oddItem(item, random)])();
  if (item instanceof Uint8Array) return mutateDocuments(item, mutation);
  if (Array.isArray(item)) return mutateList(item, mutation);
  if (typeof item === 'number') return edgeNumber(random, item);
  if (typeof item === 'string') return mend(mutateWords(item, String(alike()), random));
  return item === null ? random.pick(donors) : !(item as boolean);
}

function oddItem(item: unknown, random: Random): unknown {
  if (random.chance(0.4)) return random.pick(ODD_ITEMS);
  const tag = random.integer(0, 11);
  let nested = item;
  for (let depth = random.pick([1, 1, 1, 15, 63, 64, 65, 300]); depth > 0; depth--) nested = [tag, nested];
  return nested;
}

function mutateList(items: readonly unknown[], mutation: Mutation): unknown[] {
  const { random, donors } = mutation;
  if (items.length === 0) return [random.pick(donors)];
  // Most of the structure lies below the lists, so they are chosen more often than their leaves.
  const anyIndex = (): number => random.integer(0, items.length - 1);
  const at = [anyIndex(), anyIndex()].find((index) => items[index] instanceof Object) ?? anyIndex();
  const item = items[at];
  if (random.chance(0.92)) return items.with(at, mutateItem(item, mutation));
  if (random.chance(0.95)) {
    return random.pick([
      items.toSpliced(at, 1),
      items.toSpliced(anyIndex(), 0, item),
      items.toReversed(),
      [],
    ]);
  }
  const length = Math.min(random.pick(LENGTHS), Math.ceil(MAX_REPEATED_BYTES / pack(item).length));
  return [...items.slice(0, at), ...new Array<unknown>(length).fill(item)];
}
