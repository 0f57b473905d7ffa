import type { Totals } from './system.ts';

/**
 * Checks that every acknowledged write was applied exactly once: after n acknowledgements the cluster must
 * count n writes, and where they carry positions, those must be 1 to n, each once.
 */
export class Ledger {
  operations = 0;
  bytes = 0;
  private sent = 0;
  private seen = new Uint8Array(2 ** 16);

  sending(): void {
    if (++this.sent < this.seen.length) return;
    const larger = new Uint8Array(2 * this.seen.length);
    larger.set(this.seen);
    this.seen = larger;
  }

  acknowledged(position: number | undefined, bytes: number): void {
    this.operations++;
    this.bytes += bytes;
    if (position === undefined) return;
    if (!Number.isInteger(position) || position < 1 || position > this.sent) {
      throw new Error(`A write was acknowledged at position ${position}, but ${this.sent} were sent.`);
    }
    if (this.seen[position]) throw new Error(`Two writes were acknowledged at position ${position}.`);
    this.seen[position] = 1;
  }

  /** Call it when no write is outstanding. */
  check(applied: Totals): void {
    if (applied.operations !== this.operations) {
      throw new Error(`${this.operations} writes were acknowledged, but ${applied.operations} were applied.`);
    }
    if (applied.bytes !== undefined && applied.bytes !== this.bytes) {
      throw new Error(`${this.bytes} bytes were acknowledged, but ${applied.bytes} were applied.`);
    }
  }
}
