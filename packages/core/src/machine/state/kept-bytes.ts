/** A Uint8Array takes some 500 bytes beside its own, and a string 16. Beyond this length that matters less. */
export const MAX_AS_TEXT = 256;

/** Bytes as a cell holds them: short ones as a string with a character for each. They are never changed. */
export type KeptBytes = string | Uint8Array;

/** It shares nothing with `bytes`. */
export function keepBytes(bytes: Uint8Array): KeptBytes {
  if (bytes.length <= MAX_AS_TEXT) return Reflect.apply(String.fromCharCode, undefined, bytes) as string;
  return new Uint8Array(bytes);
}

/** For a reader that does not change them. */
export function bytesOf(kept: KeptBytes): Uint8Array {
  if (typeof kept !== 'string') return kept;
  const bytes = new Uint8Array(kept.length);
  for (let at = 0; at < kept.length; at++) bytes[at] = kept.charCodeAt(at);
  return bytes;
}

export function copyOf(kept: KeptBytes): Uint8Array {
  return typeof kept === 'string' ? bytesOf(kept) : kept.slice();
}

/** `bytes` fills its buffer. */
export function areKept(bytes: Uint8Array, kept: KeptBytes): boolean {
  if (bytes.length !== kept.length) return false;
  if (typeof kept === 'string') return bytes.every((byte, at) => byte === kept.charCodeAt(at));
  const words = new Int32Array(bytes.buffer, 0, bytes.length >>> 2);
  const keptWords = new Int32Array(kept.buffer, 0, words.length);
  for (let at = 0; at < words.length; at++) if (words[at] !== keptWords[at]) return false;
  for (let at = 4 * words.length; at < bytes.length; at++) if (bytes[at] !== kept[at]) return false;
  return true;
}
