const SLAB_BYTES = 64 * 1024;
const MAX_HEADER_BYTES = 9;
/** Shorter text is copied faster than the encoder can be called. */
const SHORT_TEXT = 64;

const utf8 = new TextEncoder();
const float = new DataView(new ArrayBuffer(8));

function mostBytes(plain: unknown): number {
  if (typeof plain === 'string') return MAX_HEADER_BYTES + 3 * plain.length;
  if (typeof plain !== 'object' || plain === null) return MAX_HEADER_BYTES;
  if (!Array.isArray(plain)) return MAX_HEADER_BYTES + (plain as Uint8Array).length;
  let bytes = MAX_HEADER_BYTES;
  for (let index = 0; index < plain.length; index++) bytes += mostBytes(plain[index]);
  return bytes;
}

// These write where there is room, and give the offset of the end.

function write(target: Uint8Array, at: number, plain: unknown): number {
  if (typeof plain === 'number') return writeNumber(target, at, plain);
  if (typeof plain === 'string') return writeText(target, at, plain);
  if (typeof plain !== 'object' || plain === null) {
    target[at] = plain === true ? 0xc3 : plain === false ? 0xc2 : 0xc0;
    return at + 1;
  }
  if (Array.isArray(plain)) {
    const { length } = plain;
    if (length < 16) target[at++] = 0x90 + length;
    else at = writeSized(target, at, 0xdb, length, length < 0x10000 ? 1 : 2);
    for (let index = 0; index < length; index++) at = write(target, at, plain[index]);
    return at;
  }
  const bytes = plain as Uint8Array;
  at = writeSized(target, at, 0xc4, bytes.length, sizeOf(bytes.length));
  // Even an empty array may be unreadable, if its buffer was transferred.
  if (bytes.length > 0) target.set(bytes, at);
  return at + bytes.length;
}

/** 0, 1 or 2, for a number that takes 1, 2 or 4 bytes. */
function sizeOf(unsigned: number): number {
  return unsigned < 0x100 ? 0 : unsigned < 0x10000 ? 1 : 2;
}

/** Each family of types has one for each size, in a row. */
function writeSized(target: Uint8Array, at: number, family: number, value: number, size: number): number {
  target[at++] = family + size;
  for (let shift = (8 << size) - 8; shift >= 0; shift -= 8) target[at++] = value >>> shift;
  return at;
}

function writeNumber(target: Uint8Array, at: number, value: number): number {
  const isSigned = (value | 0) === value;
  if (isSigned && value >= -0x20 && value < 0x80) {
    target[at] = value;
    return at + 1;
  }
  if (value >>> 0 === value) return writeSized(target, at, 0xcc, value, sizeOf(value));
  if (isSigned) return writeSized(target, at, 0xd0, value, sizeOf(-2 * value - 1));
  target[at++] = 0xcb;
  float.setFloat64(0, value);
  for (let index = 0; index < 8; index++) target[at++] = float.getUint8(index);
  return at;
}

function writeTextHeader(target: Uint8Array, at: number, length: number): number {
  if (length >= 32) return writeSized(target, at, 0xd9, length, sizeOf(length));
  target[at] = 0xa0 + length;
  return at + 1;
}

function writeText(target: Uint8Array, at: number, text: string): number {
  const { length } = text;
  // The header is right for ASCII.
  const start = writeTextHeader(target, at, length);
  if (length <= SHORT_TEXT) {
    let bits = 0;
    for (let index = 0; index < length; index++) bits |= target[start + index] = text.charCodeAt(index);
    if (bits < 0x80) return start + length;
  }
  const { written } = utf8.encodeInto(text, target.subarray(start, start + 3 * length));
  const moved = at + (written < 32 ? 1 : 1 + (1 << sizeOf(written)));
  if (moved > start) target.copyWithin(moved, start, start + written);
  return writeTextHeader(target, at, written) + written;
}

let slabBuffer = new ArrayBuffer(0);
let slab = new Uint8Array(slabBuffer);
let slabUsed = 0;

/**
 * Encodes arrays, null, booleans, numbers, bytes and well-formed text. The result never changes, but a small one
 * shares its `buffer` with others.
 */
export function pack(plain: unknown): Uint8Array {
  const most = mostBytes(plain);
  if (most > SLAB_BYTES / 4) {
    const target = new Uint8Array(most);
    const length = write(target, 0, plain);
    return length < most * (7 / 8) ? target.slice(0, length) : target.subarray(0, length);
  }
  if (slabUsed + most > slab.length) {
    slab = new Uint8Array((slabBuffer = new ArrayBuffer(SLAB_BYTES)));
    slabUsed = 0;
  }
  const start = slabUsed;
  slabUsed = write(slab, start, plain);
  return new Uint8Array(slabBuffer, start, slabUsed - start);
}

/** Gathers documents end to end. */
export class Packer {
  /** Lower it to take back what was added. */
  length = 0;
  private bytes = new Uint8Array(1024);

  /** Good until what it shows is taken back. */
  from(start: number): Uint8Array {
    return this.bytes.subarray(start, this.length);
  }

  add(plain: unknown): void {
    this.makeRoom(mostBytes(plain));
    this.length = write(this.bytes, this.length, plain);
  }

  addPacked(document: Uint8Array): void {
    this.makeRoom(document.length);
    this.bytes.set(document, this.length);
    this.length += document.length;
  }

  private makeRoom(bytes: number): void {
    if (this.length + bytes <= this.bytes.length) return;
    const grown = new Uint8Array(2 * this.length + bytes);
    grown.set(this.from(0));
    this.bytes = grown;
  }
}
