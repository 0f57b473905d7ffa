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

export const MESSAGE_LIMITS: Limits = { depth: 16, items: 2 ** 17, bytesSurcharge: 0, anyNumber: false };

/** Names and keys recur, and one that is known needs no new string and is found faster as a key. */
const SHORT_TEXT = 32;
const knownTexts = new Array<string>(1024).fill('');
/** V8 spreads an array quickly only if it has never had a hole. */
const codesByLength = Array.from({ length: SHORT_TEXT + 1 }, (_, length) => [...new Uint8Array(length)]);

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const float = new DataView(new ArrayBuffer(8));

/** Reads untrusted documents that lie end to end, and throws only `Malformed`. Bytes in them are views of the input. */
export class Documents {
  offset = 0;
  private readonly bytes: Uint8Array;
  private readonly buffer: ArrayBufferLike;
  private readonly byteOffset: number;
  private limits = MESSAGE_LIMITS;
  private itemsLeft = 0;

  constructor(bytes: Uint8Array) {
    this.buffer = bytes.buffer;
    this.byteOffset = bytes.byteOffset;
    this.bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.offset === this.bytes.length;
  }

  next(limits: Limits = MESSAGE_LIMITS): unknown {
    this.begin(limits);
    return this.item(0);
  }

  /** To read the next document piece by piece. The caller then limits its depth. */
  begin(limits: Limits): void {
    this.limits = limits;
    this.itemsLeft = limits.items;
  }

  /** Enters an array and gives its length, or gives -1 if something else comes next. */
  enter(): number {
    const type = this.bytes[this.offset] ?? 0;
    if (type >> 4 !== 0x9 && type !== 0xdc && type !== 0xdd) return -1;
    this.offset++;
    const length = type < 0xa0 ? type - 0x90 : this.unsigned(2 << (type - 0xdc));
    this.spend(length);
    if (length > this.bytes.length - this.offset) this.refuse('the data ends early');
    return length;
  }

  /** Anything but an array. */
  leaf(): unknown {
    const type = this.bytes[this.skip(1)]!;
    if (type < 0x80) return type;
    if (type >> 5 === 0b101) return this.text(type - 0xa0);
    if (type === 0xc0) return null;
    if (type === 0xc2 || type === 0xc3) return type === 0xc3;
    if (type >= 0xc4 && type <= 0xc6) {
      this.spend(this.limits.bytesSurcharge);
      return this.since(this.skip(this.unsigned(1 << (type - 0xc4))));
    }
    if (type === 0xcb) return this.float();
    if (type >= 0xcc && type <= 0xce) return this.unsigned(1 << (type - 0xcc));
    if (type >= 0xd9 && type <= 0xdb) return this.text(this.unsigned(1 << (type - 0xd9)));
    if (this.limits.anyNumber && type >= 0xe0) return type - 0x100;
    if (this.limits.anyNumber && type >= 0xd0 && type <= 0xd2) {
      const width = 1 << (type - 0xd0);
      return (this.unsigned(width) << (32 - 8 * width)) >> (32 - 8 * width);
    }
    return this.refuse(`MessagePack type 0x${type.toString(16)} is not allowed`);
  }

  /** A view of what was read from `start` on. */
  since(start: number): Uint8Array {
    return new Uint8Array(this.buffer, this.byteOffset + start, this.offset - start);
  }

  end(): void {
    if (!this.isAtEnd) this.refuse('bytes follow the end of the data');
  }

  /** Nothing can be found after a malformed document. */
  refuse(problem: string, cause?: unknown): never {
    this.offset = this.bytes.length;
    throw new Malformed(problem, { cause });
  }

  private item(depth: number): unknown {
    const length = this.enter();
    if (length < 0) return this.leaf();
    if (depth >= this.limits.depth) this.refuse(`arrays are nested more than ${this.limits.depth} deep`);
    const items = new Array<unknown>(length);
    for (let index = 0; index < length; index++) items[index] = this.item(depth + 1);
    return items;
  }

  private spend(items: number): void {
    if ((this.itemsLeft -= items) < 0) this.refuse(`there are more than ${this.limits.items} items`);
  }

  /** Gives the offset that it skipped from. */
  private skip(length: number): number {
    const { offset } = this;
    if (length > this.bytes.length - offset) this.refuse('the data ends early');
    this.offset = offset + length;
    return offset;
  }

  private unsigned(width: number): number {
    let value = 0;
    for (let at = this.skip(width); at < this.offset; at++) value = (value << 8) | this.bytes[at]!;
    return value >>> 0;
  }

  /** Whole numbers beyond 32 bits are floats too. */
  private float(): number {
    const start = this.skip(8);
    for (let index = 0; index < 8; index++) float.setUint8(index, this.bytes[start + index]!);
    const value = float.getFloat64(0);
    const isAllowed = this.limits.anyNumber ? value === value : Number.isSafeInteger(value) && value >= 0;
    return isAllowed && !Object.is(value, -0) ? value : this.refuse('a number is out of range');
  }

  private text(length: number): string {
    const start = this.skip(length);
    const short = length <= SHORT_TEXT ? shortAscii(this.bytes, start, length) : undefined;
    try {
      return short ?? utf8.decode(this.since(start));
    } catch (cause) {
      return this.refuse('text is not UTF-8', cause);
    }
  }
}

function shortAscii(bytes: Uint8Array, start: number, length: number): string | undefined {
  let hash = length;
  for (let at = start; at < start + length; at++) {
    if (bytes[at]! >= 0x80) return undefined;
    hash = (hash * 31 + bytes[at]!) & 0xfffff;
  }
  const slot = hash & (knownTexts.length - 1);
  const known = knownTexts[slot]!;
  let same = 0;
  if (known.length === length) while (same < length && known.charCodeAt(same) === bytes[start + same]) same++;
  if (same === length && known.length === length) return known;
  const codes = codesByLength[length]!;
  for (let index = 0; index < length; index++) codes[index] = bytes[start + index]!;
  return (knownTexts[slot] = String.fromCharCode(...codes));
}

/** Reads exactly one document. */
export function unpack(bytes: Uint8Array, limits: Limits = MESSAGE_LIMITS): unknown {
  const documents = new Documents(bytes);
  const document = documents.next(limits);
  documents.end();
  return document;
}
