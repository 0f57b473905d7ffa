import type { Entry } from '../wire/entry.ts';
import { MAX_ENTRIES_IN_FLIGHT } from '../wire/limits.ts';
import type { Statement } from '../wire/statement.ts';
import type { ReplicaIndex } from './groups.ts';

/** What a member knows of one position that has no receipt yet. */
export interface Slot {
  readonly votes: Map<ReplicaIndex, Statement>;
  readonly results: Map<ReplicaIndex, Statement>;
  /** These are set once this member has accepted the entry. Votes of others may come before. */
  head: string | undefined;
  weight: number;
  waitingSince: number;
  /** How long this member took to apply it. */
  applyMs: number | undefined;
}

/** The entries of one view that are in flight, and how much more the window admits. */
export class Pipeline {
  /** When the last receipt came. */
  advancedAt: number;
  private readonly slots = new Map<number, Slot>();
  private readonly windowBytes: number;
  private receipted: number;
  private accepted: number;

  constructor(position: number, windowBytes: number, now: number) {
    this.receipted = this.accepted = position;
    this.windowBytes = windowBytes;
    this.advancedAt = now;
  }

  get oldest(): { readonly position: number; readonly slot: Slot } | undefined {
    const position = this.receipted + 1;
    const slot = this.slots.get(position);
    return slot?.head === undefined ? undefined : { position, slot };
  }

  /** Undefined for a position that is done, or further ahead than a correct primary goes. */
  slot(position: number): Slot | undefined {
    if (position <= this.receipted || position > this.accepted + MAX_ENTRIES_IN_FLIGHT) return undefined;
    let slot = this.slots.get(position);
    if (!slot) {
      slot = {
        votes: new Map(),
        results: new Map(),
        head: undefined,
        weight: 0,
        waitingSince: 0,
        applyMs: undefined,
      };
      this.slots.set(position, slot);
    }
    return slot;
  }

  accept({ position, head, weight }: Entry, now: number): void {
    this.accepted = position;
    Object.assign(this.slot(position)!, { head, weight, waitingSince: now });
  }

  /** The weight that may still be accepted, counting the entries above position `above`. */
  room(above: number = this.receipted): number {
    const from = Math.max(above, this.receipted);
    if (this.accepted - from >= MAX_ENTRIES_IN_FLIGHT) return 0;
    let room = this.windowBytes;
    for (let position = from + 1; position <= this.accepted; position++) {
      room -= this.slots.get(position)?.weight ?? 0;
    }
    return room;
  }

  retireThrough(position: number, now: number): void {
    for (const held of this.slots.keys()) if (held <= position) this.slots.delete(held);
    this.receipted = Math.max(this.receipted, position);
    this.accepted = Math.max(this.accepted, position);
    this.advancedAt = now;
  }
}
