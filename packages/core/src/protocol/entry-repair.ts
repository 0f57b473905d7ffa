import type { Hash } from '../ports.ts';
import type { Entry } from '../wire/entry.ts';
import type { Context } from './context.ts';
import type { ReplicaIndex } from './groups.ts';
import type { StoredEntry } from './log.ts';

/** Fetches again the entries that the disk would not give back. Their hashes are still in memory. */
export class EntryRepair {
  private readonly context: Context;
  private readonly damaged = new Map<Hash, StoredEntry>();
  private failures = 0;
  private asked: { readonly peer: ReplicaIndex; readonly position: number } | undefined;
  private retryAt = 0;

  constructor(context: Context) {
    this.context = context;
  }

  get isActive(): boolean {
    return this.damaged.size > 0;
  }

  /** Whether `peer` was asked for entries that a checkpoint at `position` would replace. */
  hasAsked(peer: ReplicaIndex, position: number): boolean {
    return this.isActive && this.asked?.peer === peer && this.asked.position <= position;
  }

  add(entries: readonly StoredEntry[]): void {
    if (!this.isActive) this.context.effects.emit({ type: 'damaged', position: entries[0]!.position });
    for (const stored of entries) this.damaged.set(stored.head, stored);
  }

  receive(entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (!this.damaged.delete(entry.head)) continue;
      this.context.effects.persist({ type: 'entry', entry });
      this.retryAt = 0;
      this.asked = undefined;
    }
  }

  advance(): void {
    const { effects, others, roster, state, time } = this.context;
    if (!this.isActive || time.running < this.retryAt) return;
    for (const [head, stored] of this.damaged)
      if (state.log.find(stored) !== stored) this.damaged.delete(head);
    const [highest, ...lower] = [...this.damaged.values()].sort((a, b) => b.position - a.position);
    if (!highest) return;
    this.retryAt = time.running + 2 * roster.cluster.deltaMs;
    const from = { position: highest.position, head: highest.head };
    const above = (lower.at(-1) ?? highest).position - 1;
    // The last peer gave nothing. None may have them, and the failure may have passed, so the disk gets another try.
    if (this.asked) {
      for (const stored of this.damaged.values()) stored.isDamaged = false;
      this.failures++;
    }
    this.asked = { peer: others[this.failures % others.length]!, position: from.position };
    effects.sendAtOnce([this.asked.peer], { type: 'fetch', from, above });
  }
}
