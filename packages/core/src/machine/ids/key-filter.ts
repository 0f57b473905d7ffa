import type { Slots } from './id-node.ts';

// About 2 in 100 absent keys pass.
const BITS_PER_KEY = 10;
const PROBES = 3;

/** The key's last digits are as good as random, whichever node it is in. */
function bitOf(key: number, probe: number, bits: number): number {
  return (Math.imul(key, 0x9e3779b1 + 0x632be5ac * probe) >>> 1) % bits;
}

/** A Bloom filter over one node's keys, so that most new ids need not look into its page. */
export class KeyFilter {
  private readonly bytes: Uint8Array;

  constructor(slots: Slots) {
    const bytes = (this.bytes = new Uint8Array(Math.ceil((slots.length / 2) * (BITS_PER_KEY / 8))));
    for (let at = 0; at < slots.length; at += 2) {
      for (let probe = 0; probe < PROBES; probe++) {
        const bit = bitOf(slots[at]!, probe, 8 * bytes.length);
        bytes[bit >>> 3]! |= 1 << (bit & 7);
      }
    }
  }

  mayHold(key: number): boolean {
    const { bytes } = this;
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(key, probe, 8 * bytes.length);
      if ((bytes[bit >>> 3]! & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  }
}
