import type { Hash, PublicKey } from '../ports.ts';
import type { Bundle } from '../wire/bundle.ts';
import { totalWeight, type Entry } from '../wire/entry.ts';
import { MAX_BUNDLES_PER_ENTRY, MAX_ENTRIES_IN_FLIGHT, QUEUED_WINDOWS_PER_KEY } from '../wire/limits.ts';
import type { Verified } from '../wire/verifier.ts';
import type { Context } from './context.ts';
import { FairQueue } from './fair-queue.ts';
import type { ReplicaIndex } from './groups.ts';

const MAX_WATCHED = 4;
/** Entries stay small enough for the stages of the pipeline to overlap. */
const ENTRY_TARGET_WEIGHT = 2 ** 20;

interface Watch {
  readonly since: number;
  readonly weight: number;
  /** Entries that the primary built without it, long after it must have had it. */
  passedOver: number;
}

/** The bundles that wait for a place in one view's log: the primary orders them, a follower sees that it does. */
export class Intake {
  private readonly context: Context;
  private readonly requested: FairQueue<PublicKey, Bundle>;
  private readonly forwarded: FairQueue<ReplicaIndex, Bundle>;
  private readonly watched = new Map<Hash, Watch>();
  private forwardedGoesFirst = true;

  constructor(context: Context) {
    const { windowBytes } = context.roster.cluster;
    this.context = context;
    this.requested = new FairQueue(QUEUED_WINDOWS_PER_KEY * windowBytes);
    this.forwarded = new FairQueue(MAX_WATCHED * windowBytes);
  }

  fromClient(bundle: Verified<Bundle>): void {
    if (this.watched.has(bundle.digest) || this.requested.add(bundle.contents.key, bundle)) return;
    this.context.effects.emit({ type: 'refused', request: bundle.digest });
  }

  fromFollower(follower: ReplicaIndex, bundle: Verified<Bundle>, tip: number): void {
    const { log } = this.context.state;
    // If it crossed its own entry on the wire, the follower has stopped watching and will send others.
    for (
      let position = log.length;
      position > Math.max(tip, log.length - MAX_ENTRIES_IN_FLIGHT);
      position--
    ) {
      if (log.at(position)?.cached?.bundles.some(({ digest }) => digest === bundle.digest)) return;
    }
    this.forwarded.add(follower, bundle);
  }

  /** The primary's next batch. Forwarded bundles get every other place, so a lying follower cannot take all. */
  takeBatch(room: number): Bundle[] {
    const batch: Bundle[] = [];
    let weight = 0;
    while (batch.length < MAX_BUNDLES_PER_ENTRY && weight < ENTRY_TARGET_WEIGHT) {
      const isForwardedTurn = this.forwardedGoesFirst || !this.requested.peek();
      const queue = isForwardedTurn && this.forwarded.peek() ? this.forwarded : this.requested;
      const bundle = queue.peek();
      if (!bundle || weight + bundle.weight > room || (bundle.change && batch.length > 0)) break;
      queue.shift();
      this.forwardedGoesFirst = queue !== this.forwarded;
      this.requested.remove(bundle.contents.key, bundle.digest);
      for (const follower of this.context.others) this.forwarded.remove(follower, bundle.digest);
      batch.push(bundle);
      weight += bundle.weight;
      if (bundle.change) break;
    }
    return batch;
  }

  /**
   * A follower watches only a few bundles at a time, so that overload is never taken for censorship. Together they
   * stay within half a window, since this member's votes wait behind it on the link.
   */
  forwardTo(primary: ReplicaIndex): void {
    const mostWeight = this.context.roster.cluster.windowBytes / 2;
    for (let bundle; this.watched.size < MAX_WATCHED && (bundle = this.requested.peek());) {
      const { weight } = bundle;
      if (this.watched.size > 0 && totalWeight([...this.watched.values()]) + weight > mostWeight) return;
      this.requested.shift();
      this.watched.set(bundle.digest, { since: this.context.time.running, weight, passedOver: 0 });
      this.context.effects.sendAtOnce([primary], {
        type: 'forward',
        bundle,
        tip: this.context.state.log.length,
      });
    }
  }

  ordered(entry: Entry): void {
    if (this.watched.size === 0 && !this.requested.peek()) return;
    for (const { digest, contents } of entry.bundles) {
      this.watched.delete(digest);
      this.requested.remove(contents.key, digest);
    }
    for (const watch of this.watched.values()) if (this.isOverdue(watch.since)) watch.passedOver++;
  }

  /** `idleSince` is when the last entry got its receipt, or undefined while one is in flight. */
  isCensored(idleSince: number | undefined): boolean {
    // By `takeBatch`, a correct primary gets to a forwarded bundle within this many entries.
    const patience = 2 * MAX_WATCHED * this.context.roster.t;
    return [...this.watched.values()].some(
      ({ since, passedOver }) =>
        passedOver > patience || (idleSince !== undefined && this.isOverdue(Math.max(since, idleSince))),
    );
  }

  private isOverdue(since: number): boolean {
    return this.context.time.running - since > this.context.suspicion.timeout;
  }
}
