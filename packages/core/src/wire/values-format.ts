import type { Limits } from './msgpack.ts';

/**
 * Null, booleans, bytes, and most numbers and text are written as themselves. Every other value is a
 * MessagePack array that starts with one of these tags. The numbers are stored in logs:
 * never change or reuse one.
 */
export const Tag = {
  /** Then the elements. */
  array: 0,
  /** Then keys and values in turn, as for `bareObject` and `map`. */
  object: 1,
  /** An object without a prototype. */
  bareObject: 2,
  map: 3,
  /** Then the members. */
  set: 4,
  undefined: 5,
  /** A tag, because engines differ in the bits of a NaN. */
  nan: 6,
  negativeZero: 7,
  /** Then lower-case hex digits, after a minus sign if it is negative. */
  bigint: 8,
  /** Then milliseconds since 1970, or null for an invalid date. */
  date: 9,
  /** Then a JSON string: for text with a lone surrogate or a leading U+FEFF, which UTF-8 codecs change. */
  escapedText: 10,
} as const;

/** Containers inside one another, the outermost included. */
export const MAX_VALUE_DEPTH = 64;
export const MAX_VALUE_BYTES = 64 * 2 ** 20;

export const VALUE_LIMITS: Limits = {
  // A tagged leaf is one more array.
  depth: MAX_VALUE_DEPTH + 1,
  items: 2 ** 20,
  // Even an empty one, two bytes on the wire, takes hundreds of bytes of memory to decode.
  bytesSurcharge: 7,
  anyNumber: true,
};
