/** A seeded generator (splitmix32). All that varies in a run comes from one of these. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed ^ 0x5bd1e995, 0x2c1b3c6d) ^ Math.floor(seed / 2 ** 32);
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    let mixed = (this.state = (this.state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  /** A whole number, both ends included. */
  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)]!;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.integer(0, left.length - 1), 1)[0]!);
  }

  hex(bytes: number): string {
    return Array.from({ length: bytes }, () => this.integer(256, 511).toString(16).slice(1)).join('');
  }

  /** An independent generator, so that one part's draws do not shift another's. */
  fork(): Random {
    return new Random(this.integer(0, 2 ** 32 - 1));
  }
}
