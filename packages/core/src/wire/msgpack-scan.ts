import { Malformed } from '../errors.ts';

/** What one document may hold, beyond null, booleans, text and bytes. */
export interface Limits {
  /** Arrays inside one another. */
  readonly depth: number;
  /** Elements of all arrays together. */
  readonly items: number;
  /** How many further items each byte array counts as. */
  readonly bytesSurcharge: number;
  /** Whether negative, fractional and infinite numbers pass. NaN and -0 never do. */
  readonly anyNumber: boolean;
}

const float = new DataView(new ArrayBuffer(8));
let itemsLeft = 0;

/**
 * Returns where the MessagePack document at `start` ends, and throws `Malformed` unless it is within `limits`.
 * It builds nothing. msgpackr has no depth limit and decodes extensions whatever its options say, so it sees
 * only what passed.
 */
export function scan(bytes: Uint8Array, start: number, limits: Limits): number {
  itemsLeft = limits.items;
  return skipItem(bytes, start, limits, 0);
}

/** Returns where the item that starts at `at` ends. */
function skipItem(bytes: Uint8Array, at: number, limits: Limits, depth: number): number {
  const type = readUnsigned(bytes, at++, 1);
  if (type < 0x80 || type === 0xc0 || type === 0xc2 || type === 0xc3) return at;
  if (type >= 0x90 && type < 0xa0) return skipElements(bytes, at, type - 0x90, limits, depth);
  if (type >= 0xa0 && type < 0xc0) return skipText(bytes, at, type - 0xa0);
  if (type >= 0xc4 && type <= 0xc6) {
    const width = 1 << (type - 0xc4);
    spendItems(limits.bytesSurcharge, limits);
    return skip(bytes, at + width, readUnsigned(bytes, at, width));
  }
  if (type === 0xcb) return skipFloat(bytes, at, limits);
  if (type >= 0xcc && type <= 0xce) return skip(bytes, at, 1 << (type - 0xcc));
  if (type >= 0xd9 && type <= 0xdb) {
    const width = 1 << (type - 0xd9);
    return skipText(bytes, at + width, readUnsigned(bytes, at, width));
  }
  if (type === 0xdc || type === 0xdd) {
    const width = 2 << (type - 0xdc);
    return skipElements(bytes, at + width, readUnsigned(bytes, at, width), limits, depth);
  }
  if (limits.anyNumber && type >= 0xe0) return at;
  if (limits.anyNumber && type >= 0xd0 && type <= 0xd2) return skip(bytes, at, 1 << (type - 0xd0));
  throw new Malformed(`MessagePack type 0x${type.toString(16)} is not allowed`);
}

function skip(bytes: Uint8Array, at: number, length: number): number {
  if (length > bytes.length - at) throw new Malformed('the data ends early');
  return at + length;
}

function readUnsigned(bytes: Uint8Array, at: number, width: number): number {
  let value = 0;
  for (const end = skip(bytes, at, width); at < end; at++) value = value * 256 + (bytes[at] as number);
  return value;
}

function spendItems(count: number, limits: Limits): void {
  if (count > itemsLeft) throw new Malformed(`there are more than ${limits.items} items`);
  itemsLeft -= count;
}

function skipElements(bytes: Uint8Array, at: number, count: number, limits: Limits, depth: number): number {
  if (depth >= limits.depth) throw new Malformed(`arrays are nested more than ${limits.depth} deep`);
  spendItems(count, limits);
  for (let index = 0; index < count; index++) at = skipItem(bytes, at, limits, depth + 1);
  return at;
}

// msgpackr also writes whole numbers beyond 32 bits as floats.
function skipFloat(bytes: Uint8Array, at: number, limits: Limits): number {
  float.setUint32(0, readUnsigned(bytes, at, 4));
  float.setUint32(4, readUnsigned(bytes, at + 4, 4));
  const value = float.getFloat64(0);
  const allowed = limits.anyNumber ? !Number.isNaN(value) : Number.isSafeInteger(value) && value >= 0;
  if (!allowed || Object.is(value, -0)) throw new Malformed('a number is out of range');
  return at + 8;
}

// msgpackr picks among three text decoders by platform and length. They agree only on valid UTF-8 that
// does not start with a byte order mark.
function skipText(bytes: Uint8Array, at: number, length: number): number {
  const end = skip(bytes, at, length);
  if (length >= 3 && bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) {
    throw new Malformed('text starts with a byte order mark');
  }
  while (at + 8 <= end && isAscii4(bytes, at) && isAscii4(bytes, at + 4)) at += 8;
  while (at < end) at = (bytes[at] as number) < 0x80 ? at + 1 : skipMultibyte(bytes, at, end);
  return end;
}

function isAscii4(bytes: Uint8Array, at: number): boolean {
  const low = (bytes[at] as number) | (bytes[at + 1] as number);
  return (low | (bytes[at + 2] as number) | (bytes[at + 3] as number)) < 0x80;
}

function skipMultibyte(bytes: Uint8Array, at: number, end: number): number {
  const lead = bytes[at] as number;
  const width = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let valid = lead >= 0xc2 && lead <= 0xf4 && at + width <= end;
  let point = lead & (0x7f >> width);
  for (let index = 1; valid && index < width; index++) {
    const next = bytes[at + index] as number;
    valid = (next & 0xc0) === 0x80;
    point = (point << 6) | (next & 0x3f);
  }
  const shortestWidth = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  const isScalar = point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
  if (!valid || width !== shortestWidth || !isScalar) throw new Malformed('text is not UTF-8');
  return at + width;
}
