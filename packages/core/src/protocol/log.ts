import { invariant } from '../errors.ts';
import type { Extent, Hash } from '../ports.ts';
import { parentOf, type Entry } from '../wire/entry.ts';
import { MAX_ENTRIES_PER_MESSAGE } from '../wire/limits.ts';
import type { Point } from '../wire/statement.ts';

/** What stays in memory of a stored entry. The runtime moves the entry itself between `cached` and `extent`. */
export interface StoredEntry extends Point {
  readonly parent: Hash;
  readonly time: number;
  readonly weight: number;
  cached: Entry | undefined;
  extent: Extent | undefined;
}

/** The entries that a replica stores: one chain, which is its log, and others beside it. */
export class Log {
  private readonly chain: StoredEntry[] = [];
  private readonly beside = new Map<Hash, StoredEntry>();

  get length(): number {
    return this.chain.length;
  }

  at(position: number): StoredEntry | undefined {
    return this.chain[position - 1];
  }

  /** Whether the chain passes through `point`. Every chain passes through position 0. */
  includes({ position, head }: Point): boolean {
    return position === 0 || this.at(position)?.head === head;
  }

  find(point: Point): StoredEntry | undefined {
    const found = this.includes(point) ? this.at(point.position) : this.beside.get(point.head);
    return found?.position === point.position ? found : undefined;
  }

  /** Stores an entry beside the chain. */
  add(entry: Entry): void {
    const { position, head, parent, time, weight } = entry;
    const known = this.find(entry);
    if (known) known.cached = entry;
    else this.beside.set(head, { position, head, parent, time, weight, cached: entry, extent: undefined });
  }

  /** Follows parents from `point` to the first one that is on the chain or not stored at all. */
  trace(point: Point): Point {
    let reached = point;
    while (!this.includes(reached)) {
      const stored = this.find(reached);
      if (!stored) break;
      reached = parentOf(stored);
    }
    return reached;
  }

  /** Makes the chain end at `point`. The entries that this displaces stay beside it. */
  endAt(point: Point): void {
    const route: StoredEntry[] = [];
    let reached = point;
    while (!this.includes(reached)) {
      const stored = this.find(reached);
      invariant(stored, 'switched to a log that is not stored');
      route.push(stored);
      reached = parentOf(stored);
    }
    for (const displaced of this.chain.splice(reached.position)) this.beside.set(displaced.head, displaced);
    for (const stored of route.reverse()) {
      this.beside.delete(stored.head);
      this.chain.push(stored);
    }
  }

  forgetBeside(): void {
    this.beside.clear();
  }

  /** The entry at `from` and its ancestors above position `above`, as many as fit one message. */
  descend(from: Point, above: number, maxWeight: number): StoredEntry[] {
    const found: StoredEntry[] = [];
    let weight = 0;
    for (let next = this.find(from); next && found.length < MAX_ENTRIES_PER_MESSAGE;) {
      weight += next.weight;
      if (found.length > 0 && (weight > maxWeight || next.position <= above)) break;
      found.push(next);
      next = this.find(parentOf(next));
    }
    return found;
  }
}
