// V8 hashes the numbers and bigints in a Map or Set without a seed, so keys can be chosen to share one bucket, and
// a few megabytes of them take hours to insert. The rule below is plain arithmetic, and the same on every engine.

/** With about two keys to a bucket, chance never comes near this. */
export const MAX_KEYS_PER_BUCKET = 64;

const LOW_64_BITS = 2n ** 64n - 1n;
const float = new DataView(new ArrayBuffer(8));

// Thomas Wang's hashes for 32 and 64 bits, which V8 uses.

function hashOfWord(word: number): number {
  word = Math.imul(word, 2 ** 15 - 1) - 1;
  word = Math.imul(word ^ (word >>> 12), 5);
  word = Math.imul(word ^ (word >>> 4), 2057);
  return word ^ (word >>> 16);
}

function hashOfLong(long: bigint): number {
  long = (long * (2n ** 18n - 1n) - 1n) & LOW_64_BITS;
  long = ((long ^ (long >> 31n)) * 21n) & LOW_64_BITS;
  long = ((long ^ (long >> 11n)) * 65n) & LOW_64_BITS;
  return Number((long ^ (long >> 22n)) & 0xffffffffn);
}

export function engineHashOf(key: number | bigint): number {
  if (typeof key === 'bigint') return hashOfLong((key < 0n ? -key : key) & LOW_64_BITS);
  // Engines differ in the bits of a NaN.
  if ((key | 0) === key || Number.isNaN(key)) return hashOfWord(key | 0);
  float.setFloat64(0, key);
  return hashOfLong(float.getBigUint64(0));
}

/** For the keys of one Map or Set, which lie in `items` at every `step` from `first` on. */
export function areKeysCrowded(items: readonly unknown[], first: number, step: 1 | 2): boolean {
  const size = (items.length - first) / step;
  if (size <= MAX_KEYS_PER_BUCKET) return false;
  const buckets = new Uint8Array(2 ** (31 - Math.clz32(size - 1)));
  for (let at = first; at < items.length; at += step) {
    const key = items[at];
    if (typeof key !== 'number' && typeof key !== 'bigint') continue;
    if (++buckets[engineHashOf(key) & (buckets.length - 1)]! > MAX_KEYS_PER_BUCKET) return true;
  }
  return false;
}
