import { Packr, RESET_BUFFER_MODE } from 'msgpackr';
import { Malformed } from '../errors.ts';
import { scan, type Limits } from './msgpack-scan.ts';

export const MESSAGE_LIMITS: Limits = { depth: 16, items: 2 ** 17, bytesSurcharge: 0, anyNumber: false };

const SLAB_BYTES = 32 * 1024;
const packr = new Packr({ useRecords: false, structuredClone: false });
let slab = new ArrayBuffer(SLAB_BYTES);
let slabUsed = 0;

/**
 * Like `pack`, but the result is good only until the next call. msgpackr's own buffer grows to four times the
 * largest frame and never shrinks. Any small result that was kept would pin one of those, so it is only scratch.
 */
export function packToScratch(plain: unknown): Uint8Array {
  return packr.pack(plain, RESET_BUFFER_MODE);
}

/** A copy that never changes, but may share its `buffer` with others. */
export function keep(scratch: Uint8Array): Uint8Array {
  if (scratch.length > SLAB_BYTES / 8) return new Uint8Array(scratch);
  if (slabUsed + scratch.length > SLAB_BYTES) {
    slab = new ArrayBuffer(SLAB_BYTES);
    slabUsed = 0;
  }
  const result = new Uint8Array(slab, slabUsed, scratch.length);
  slabUsed += scratch.length;
  result.set(scratch);
  return result;
}

/** Encodes arrays, booleans, null, safe non-negative integers, bytes, and well-formed text with no leading U+FEFF. */
export function pack(plain: unknown): Uint8Array {
  return keep(packToScratch(plain));
}

/** Reads untrusted documents that lie end to end, and throws only `Malformed`. Bytes in them are views of the input. */
export class Documents {
  offset = 0;
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    // msgpackr adds a property to the array that it is given, and makes its views in that array's class.
    this.bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isAtEnd(): boolean {
    return this.offset === this.bytes.length;
  }

  next(limits: Limits = MESSAGE_LIMITS): unknown {
    const start = this.offset;
    // Nothing can be found after a malformed document, and scanning it again would only burn time.
    this.offset = this.bytes.length;
    const end = (this.offset = scan(this.bytes, start, limits));
    return packr.unpack(this.bytes, { start, end });
  }
}

/** Reads exactly one document. */
export function unpack(bytes: Uint8Array, limits: Limits = MESSAGE_LIMITS): unknown {
  const documents = new Documents(bytes);
  const document = documents.next(limits);
  if (!documents.isAtEnd) throw new Malformed('bytes follow the end of the data');
  return document;
}
