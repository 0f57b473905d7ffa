import { invariant } from '../errors.ts';
import type { Extent, Hash } from '../ports.ts';
import { changeIn, parentOf, type Entry } from '../wire/entry.ts';
import { MAX_ENTRIES_PER_MESSAGE } from '../wire/limits.ts';
import { NONE, type Point } from '../wire/statement.ts';

/** What stays in memory of a stored entry. The runtime moves the entry itself between `cached` and `extent`. */
export interface StoredEntry extends Point {
  readonly parent: Hash;
  readonly time: number;
  readonly weight: number;
  /** The entry itself, if it changes the members. */
  readonly changing: Entry | undefined;
  cached: Entry | undefined;
  extent: Extent | undefined;
  isDamaged: boolean;
}

/** The last entry that a log no longer holds. A stable checkpoint covers it. */
export interface Floor extends Point {
  readonly time: number;
}

/** The entries that a replica stores: one chain, which is its log, and others beside it. */
export class Log {
  floor: Floor = { position: 0, head: NONE, time: 0 };
  private chain: StoredEntry[] = [];
  private readonly beside = new Map<Hash, StoredEntry>();

  /** The last position. */
  get length(): number {
    return this.floor.position + this.chain.length;
  }

  get entries(): StoredEntry[] {
    return [...this.chain, ...this.beside.values()];
  }

  at(position: number): StoredEntry | undefined {
    return position > this.floor.position ? this.chain[position - this.floor.position - 1] : undefined;
  }

  /** Whether the chain passes through `point`. Below the floor nothing is left to contradict it. */
  includes({ position, head }: Point): boolean {
    if (position === 0 || position < this.floor.position) return true;
    return (position === this.floor.position ? this.floor : this.at(position))?.head === head;
  }

  find({ position, head }: Point): StoredEntry | undefined {
    const chained = this.at(position);
    const found = chained?.head === head ? chained : this.beside.get(head);
    return found?.position === position ? found : undefined;
  }

  timeAt(point: Point): number {
    return point.position === this.floor.position ? this.floor.time : (this.find(point)?.time ?? 0);
  }

  /** Stores an entry beside the chain. */
  add(entry: Entry): void {
    const { position, head, parent, time, weight } = entry;
    const known = this.find(entry);
    if (known) Object.assign(known, { cached: entry, isDamaged: false });
    else
      this.beside.set(head, {
        position,
        head,
        parent,
        time,
        weight,
        changing: changeIn(entry) && entry,
        cached: entry,
        extent: undefined,
        isDamaged: false,
      });
  }

  /** Follows parents from `point` to the first one that is on the chain, at the floor, or not stored at all. */
  trace(point: Point, visit?: (stored: StoredEntry) => void): Point {
    let reached = point;
    while (!this.includes(reached) && reached.position > this.floor.position) {
      const stored = this.find(reached);
      if (!stored) break;
      visit?.(stored);
      reached = parentOf(stored);
    }
    return reached;
  }

  /** Makes the chain end at `point`, or at the floor. The entries that this displaces stay beside it. */
  endAt(point: Point): void {
    const route: StoredEntry[] = [];
    const reached = this.trace(point, (stored) => route.push(stored));
    invariant(this.includes(reached), 'switched to a log that is not stored');
    const kept = Math.max(0, reached.position - this.floor.position);
    for (const displaced of this.chain.splice(kept)) this.beside.set(displaced.head, displaced);
    for (const stored of route.reverse()) {
      this.beside.delete(stored.head);
      this.chain.push(stored);
    }
  }

  /** Forgets all up to `floor`, and makes the chain run from there to `end`. */
  rebase(floor: Floor, end: Point): void {
    const kept = this.entries.filter(({ position }) => position > floor.position);
    this.chain = [];
    this.beside.clear();
    for (const stored of kept) this.beside.set(stored.head, stored);
    this.floor = floor;
    this.endAt(end);
  }

  /** The highest floor that keeps `weight` of the entries up to `position`. */
  floorKeeping(position: number, weight: number): Floor {
    let next = this.at(position);
    for (let kept = 0; next && kept < weight; next = this.at(next.position - 1)) kept += next.weight;
    return next ?? this.floor;
  }

  forgetBeside(): void {
    this.beside.clear();
  }

  /** The entry at `from` and its ancestors above position `above`, as many as fit one message. */
  descend(from: Point, above: number, maxWeight: number): StoredEntry[] {
    const found: StoredEntry[] = [];
    let weight = 0;
    for (let next = this.find(from); next && !next.isDamaged && found.length < MAX_ENTRIES_PER_MESSAGE;) {
      weight += next.weight;
      if (found.length > 0 && (weight > maxWeight || next.position <= above)) break;
      found.push(next);
      next = this.find(parentOf(next));
    }
    return found;
  }
}
