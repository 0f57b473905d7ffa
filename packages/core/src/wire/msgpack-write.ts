const SLAB_BYTES = 64 * 1024;
const MAX_HEADER_BYTES = 9;
/** Shorter text is copied faster than the encoder can be called. */
const SHORT_TEXT = 64;

const utf8 = new TextEncoder();

export function mostBytes(plain: unknown): number {
  if (typeof plain === 'string') return MAX_HEADER_BYTES + 3 * plain.length;
  if (typeof plain !== 'object' || plain === null) return MAX_HEADER_BYTES;
  if (!Array.isArray(plain)) return MAX_HEADER_BYTES + (plain as Uint8Array).length;
  let bytes = MAX_HEADER_BYTES;
  for (let index = 0; index < plain.length; index++) bytes += mostBytes(plain[index]);
  return bytes;
}

/** 0, 1 or 2, for a number that takes 1, 2 or 4 bytes. */
function sizeOf(unsigned: number): number {
  return unsigned < 0x100 ? 0 : unsigned < 0x10000 ? 1 : 2;
}

/** Gathers documents end to end. */
export class Packer {
  /** Lower it to take back what was added. */
  length = 0;
  /** Bytes of which only the header is added, and the offset in the untaken bytes where they belong. */
  readonly hole: { bytes: Uint8Array | undefined; at: number } = { bytes: undefined, at: 0 };
  /** All before this was taken, and belongs to others. */
  private start = 0;
  private capacity = 0;
  private buffer = new ArrayBuffer(0);
  private target = new Uint8Array(this.buffer);
  private numbers = new DataView(this.buffer);
  /** The slab to go back to, while a large document has a buffer of its own. */
  private parked: { readonly buffer: ArrayBuffer; readonly start: number } | undefined = undefined;

  /** Good until what it shows is taken back. */
  from(start: number): Uint8Array {
    return new Uint8Array(this.buffer, start, this.length - start);
  }

  /** Gives all that was added since the last time. It never changes, but if small shares its `buffer` with others. */
  take(): Uint8Array {
    const taken = this.from(this.start);
    const { parked, capacity } = this;
    this.start = this.length;
    if (!parked) return taken;
    this.parked = undefined;
    this.moveTo(parked.buffer, parked.start);
    return taken.length < capacity * (7 / 8) ? taken.slice() : taken;
  }

  /** Of what `take` would give. */
  get untaken(): number {
    return this.length - this.start;
  }

  /** Arrays, null, booleans, numbers, bytes and well-formed text. */
  add(plain: unknown): void {
    if (typeof plain === 'number') this.addNumber(plain);
    else if (typeof plain === 'string') this.addText(plain);
    else if (typeof plain !== 'object' || plain === null) {
      this.makeRoom(1);
      this.target[this.length++] = plain === true ? 0xc3 : plain === false ? 0xc2 : 0xc0;
    } else if (Array.isArray(plain)) {
      this.beginArray(plain.length);
      for (let index = 0; index < plain.length; index++) this.add(plain[index]);
    } else this.addBytes(plain as Uint8Array);
  }

  /** That many items must follow. */
  beginArray(length: number): void {
    this.makeRoom(MAX_HEADER_BYTES);
    if (length < 16) this.target[this.length++] = 0x90 + length;
    else this.writeSized(0xdb, length, length < 0x10000 ? 1 : 2);
  }

  addNumber(value: number): void {
    this.makeRoom(MAX_HEADER_BYTES);
    const isSigned = (value | 0) === value;
    if (isSigned && value >= -0x20 && value < 0x80) this.target[this.length++] = value;
    else if (value >>> 0 === value) this.writeSized(0xcc, value, sizeOf(value));
    else if (isSigned) this.writeSized(0xd0, value, sizeOf(-2 * value - 1));
    else {
      this.target[this.length] = 0xcb;
      this.numbers.setFloat64(this.length + 1, value);
      this.length += 9;
    }
  }

  addText(text: string): void {
    const { length } = text;
    this.makeRoom(MAX_HEADER_BYTES + 3 * length);
    const { target, length: at } = this;
    // The header is right for ASCII.
    this.writeTextHeader(length);
    const start = this.length;
    if (length <= SHORT_TEXT) {
      let bits = 0;
      for (let index = 0; index < length; index++) bits |= target[start + index] = text.charCodeAt(index);
      this.length += length;
      if (bits < 0x80) return;
    }
    const { written } = utf8.encodeInto(text, target.subarray(start, start + 3 * length));
    const moved = at + (written < 32 ? 1 : 1 + (1 << sizeOf(written)));
    if (moved > start) target.copyWithin(moved, start, start + written);
    this.length = at;
    this.writeTextHeader(written);
    this.length += written;
  }

  addBytes(bytes: Uint8Array): void {
    const { length } = bytes;
    const isHole = bytes === this.hole.bytes;
    this.makeRoom(MAX_HEADER_BYTES + (isHole ? 0 : length));
    this.writeSized(0xc4, length, sizeOf(length));
    if (isHole) this.hole.at = this.untaken;
    // Even an empty array may be unreadable, if its buffer was transferred.
    else if (length > 0) this.addPacked(bytes);
  }

  addPacked(document: Uint8Array): void {
    this.makeRoom(document.length);
    this.target.set(document, this.length);
    this.length += document.length;
  }

  /** Adds again what lies at these offsets of the untaken bytes. */
  repeat(from: number, to: number): void {
    this.addPacked(this.target.subarray(this.start + from, this.start + to));
  }

  makeRoom(bytes: number): void {
    if (this.length + bytes > this.capacity) this.grow(bytes);
  }

  /** Moves the untaken bytes to a buffer of their own, with `margin` unused bytes on either side. */
  makeOwnRoom(bytes: number, margin: number): void {
    this.parked ??= { buffer: this.buffer, start: this.start };
    this.moveTo(new ArrayBuffer(bytes + 2 * margin), margin);
  }

  private grow(bytes: number): void {
    // Within a document, the small items that follow a large one must not move it again.
    const capacity = this.untaken > 0 ? 2 * this.untaken + bytes + (bytes >> 5) : bytes;
    if (this.parked || capacity > SLAB_BYTES / 4) this.makeOwnRoom(capacity, 0);
    else this.moveTo(new ArrayBuffer(SLAB_BYTES), 0);
  }

  private moveTo(buffer: ArrayBuffer, start: number): void {
    const untaken = this.from(this.start);
    this.buffer = buffer;
    this.capacity = buffer.byteLength;
    this.target = new Uint8Array(buffer);
    this.numbers = new DataView(buffer);
    this.target.set(untaken, start);
    this.start = start;
    this.length = start + untaken.length;
  }

  /** Each family of types has one for each size, in a row. */
  private writeSized(family: number, value: number, size: number): void {
    const { numbers, length: at } = this;
    numbers.setUint8(at, family + size);
    if (size === 0) numbers.setUint8(at + 1, value);
    else if (size === 1) numbers.setUint16(at + 1, value);
    else numbers.setUint32(at + 1, value);
    this.length = at + 1 + (1 << size);
  }

  private writeTextHeader(length: number): void {
    if (length >= 32) this.writeSized(0xd9, length, sizeOf(length));
    else this.target[this.length++] = 0xa0 + length;
  }
}
