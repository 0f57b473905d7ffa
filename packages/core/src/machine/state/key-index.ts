// Keys come from callers, who must not be able to aim them at one bucket. No order depends on a hash.
const SEED = (Math.random() * 2 ** 32) | 0;
const UNLINKED = -1;
const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashOfText(text: string): number {
  let hash = SEED;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return mix(hash, text.length);
}

export function hashOfNumber(number: number): number {
  // Zeros and NaNs are equal keys whatever their bits.
  float[0] = number || 0;
  return mix(mix(mix(SEED, halves[0]!), halves[1]!), 0);
}

/**
 * Chains the entries of a table by hash. A built-in Map would do, but for two things: it stops to rehash as
 * it fills during a restore, and when it is large it slows down on a key that is often removed and put back.
 */
export class KeyIndex {
  /** No entry before this one is in use. */
  first = 0;
  /** Entry numbers plus one, as in `links`, so that zero ends a chain. */
  private readonly heads: Int32Array;
  private readonly links: Int32Array;
  readonly hashes: Int32Array;

  constructor(capacity: number) {
    this.heads = new Int32Array(2 ** Math.ceil(Math.log2(capacity)));
    this.links = new Int32Array(capacity).fill(UNLINKED);
    this.hashes = new Int32Array(capacity);
  }

  /** The first entry that may have this hash, or -1. */
  head(hash: number): number {
    return this.heads[hash & (this.heads.length - 1)]! - 1;
  }

  after(entry: number): number {
    return this.links[entry]! - 1;
  }

  link(entry: number, hash: number): void {
    const bucket = hash & (this.heads.length - 1);
    this.hashes[entry] = hash;
    this.links[entry] = this.heads[bucket]!;
    this.heads[bucket] = entry + 1;
    if (entry < this.first) this.first = entry;
  }

  unlink(entry: number): void {
    const bucket = this.hashes[entry]! & (this.heads.length - 1);
    let before = this.heads[bucket]! - 1;
    if (before === entry) {
      this.heads[bucket] = this.links[entry]!;
    } else {
      while (this.after(before) !== entry) before = this.after(before);
      this.links[before] = this.links[entry]!;
    }
    this.links[entry] = UNLINKED;
  }

  /** A copy of the first `count` entries. It looks at no key: they lie all over the memory. */
  resized(capacity: number, count: number, closesGaps: boolean): KeyIndex {
    const { links, hashes } = this;
    const index = new KeyIndex(capacity);
    for (let entry = 0, kept = 0; entry < count; entry++) {
      if (links[entry] !== UNLINKED) index.link(closesGaps ? kept++ : entry, hashes[entry]!);
    }
    return index;
  }
}
