import { Packr, RESET_BUFFER_MODE } from 'msgpackr';
import { scan, type Limits } from './msgpack-scan.ts';

export const MESSAGE_LIMITS: Limits = { depth: 16, items: 2 ** 17, bytesSurcharge: 0, anyNumber: false };

const SLAB_BYTES = 32 * 1024;
const packr = new Packr({ useRecords: false, structuredClone: false });
let slab = new ArrayBuffer(SLAB_BYTES);
let slabUsed = 0;

/**
 * Encodes arrays, booleans, null, safe non-negative integers, bytes, and well-formed text that does not
 * start with U+FEFF. The result never changes, but may share its `buffer` with other results.
 */
export function pack(plain: unknown): Uint8Array {
  // msgpackr's own buffer grows to four times the largest frame and never shrinks. Any small result that
  // was kept would pin one of those, so it serves as scratch space only.
  const scratch: Uint8Array = packr.pack(plain, RESET_BUFFER_MODE);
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

/** Decodes untrusted bytes, and throws only `Malformed`. Bytes in the result are views of the input. */
export function unpack(bytes: Uint8Array, limits: Limits = MESSAGE_LIMITS): unknown {
  scan(bytes, limits);
  // msgpackr adds a property to the array that it is given, and makes its views in that array's class.
  return packr.unpack(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
}
