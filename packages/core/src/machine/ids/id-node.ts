// A node's page is its slots in order of key, and then a fence for each block of slots: the block's first key and
// its checksum. So a lookup reads and checks one block, not the page. All numbers are little-endian 64-bit floats.
import type { ChunkPart, Crypto } from '../../ports.ts';
import { count, hash, struct, type TypeOf } from '../../wire/codec.ts';
import { numbersOf } from '../../wire/page.ts';
import { keyOf, type CheckedPart } from './checked-parts.ts';

export const SLOT_BYTES = 16;
const SLOTS_PER_BLOCK = 128;

/** Keys and record indexes in turn. */
export type Slots = Float64Array;

/** `checksum` is that of the fences, and `newest` the highest record index. */
export const idNode = struct({ path: count, hash, count, newest: count, checksum: count });
export type IdNode = TypeOf<typeof idNode>;

function blockCount(slots: number): number {
  return Math.ceil(slots / SLOTS_PER_BLOCK);
}

function blockOf(block: number, slots: number): Pick<ChunkPart, 'offset' | 'length'> {
  const start = block * SLOTS_PER_BLOCK;
  return { offset: start * SLOT_BYTES, length: Math.min(SLOTS_PER_BLOCK, slots - start) * SLOT_BYTES };
}

export function encodeNode(
  slots: Slots,
  crypto: Crypto,
): Omit<IdNode, 'path' | 'hash'> & { readonly page: Uint8Array } {
  const count = slots.length / 2;
  const page = new Uint8Array((count + blockCount(count)) * SLOT_BYTES);
  const numbers = numbersOf(page);
  let newest = 0;
  for (let at = 0; at < slots.length; at++) numbers.setFloat64(8 * at, slots[at]!, true);
  for (let at = 1; at < slots.length; at += 2) newest = Math.max(newest, slots[at]!);
  for (let block = 0; block < blockCount(count); block++) {
    const { offset, length } = blockOf(block, count);
    const fence = (count + block) * SLOT_BYTES;
    numbers.setFloat64(fence, numbers.getFloat64(offset, true), true);
    numbers.setFloat64(fence + 8, keyOf(crypto.hash(page.subarray(offset, offset + length))), true);
  }
  return { page, count, newest, checksum: keyOf(crypto.hash(page.subarray(count * SLOT_BYTES))) };
}

export function slotsOf(page: Uint8Array, { count }: IdNode): Slots {
  const numbers = numbersOf(page);
  const slots = new Float64Array(2 * count);
  for (let at = 0; at < slots.length; at++) slots[at] = numbers.getFloat64(8 * at, true);
  return slots;
}

/** The first of `count` pairs whose key is not below `key`. */
function lowerBound(pairs: DataView, count: number, key: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (pairs.getFloat64(middle * SLOT_BYTES, true) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Gives each record index that the first `count` slots of a page or block have under `key`. */
export function search(bytes: Uint8Array, count: number, key: number, found: (index: number) => void): void {
  const slots = numbersOf(bytes);
  for (let at = lowerBound(slots, count, key); at < count; at++) {
    if (slots.getFloat64(at * SLOT_BYTES, true) !== key) return;
    found(slots.getFloat64(at * SLOT_BYTES + 8, true));
  }
}

export function fencesOf({ hash, count, checksum }: IdNode): CheckedPart {
  return { hash, offset: count * SLOT_BYTES, length: blockCount(count) * SLOT_BYTES, checksum };
}

/** The blocks that may hold `key`: one, unless a block begins with that very key. */
export function blocksFor({ hash, count }: IdNode, fences: Uint8Array, key: number): CheckedPart[] {
  const numbers = numbersOf(fences);
  const blocks = blockCount(count);
  const parts: CheckedPart[] = [];
  for (let block = Math.max(0, lowerBound(numbers, blocks, key) - 1); block < blocks; block++) {
    if (numbers.getFloat64(block * SLOT_BYTES, true) > key) break;
    const { offset, length } = blockOf(block, count);
    parts.push({ hash, offset, length, checksum: numbers.getFloat64(block * SLOT_BYTES + 8, true) });
  }
  return parts;
}

/** Leaves out the slots of records below `first`. */
export function merge(a: Slots, b: Slots, first: number): Slots {
  const merged = new Float64Array(a.length + b.length);
  let length = 0;
  for (let inA = 0, inB = 0; inA < a.length || inB < b.length;) {
    const isFromA = inB === b.length || (inA < a.length && a[inA]! <= b[inB]!);
    const from = isFromA ? a : b;
    const at = (isFromA ? (inA += 2) : (inB += 2)) - 2;
    if (from[at + 1]! < first) continue;
    merged[length++] = from[at]!;
    merged[length++] = from[at + 1]!;
  }
  return merged.subarray(0, length);
}
