import { parentOf, totalWeight, type Entry } from '../wire/entry.ts';
import { samePoint, type Point } from '../wire/statement.ts';
import type { Context } from './context.ts';
import type { ReplicaIndex } from './groups.ts';

/** Entries that come faster than the disk takes them are dropped, and fetched later. */
const MAX_UNSYNCED_WINDOWS = 2;

interface Pursuit {
  readonly target: Point;
  /** Everything from here up to the target is stored. */
  reached: Point;
  request: { readonly source: ReplicaIndex; readonly deadline: number } | undefined;
}

/** Fetches entries backwards from a trusted head, so each is checked by its hash as it arrives, whoever sent it. */
export class Fetcher {
  private readonly context: Context;
  private pursuit: Pursuit | undefined;
  private source: ReplicaIndex;
  /** The source, if it was chosen for its claim to hold the target. */
  private claimant: ReplicaIndex | undefined;
  /** Their claims get them no first place again, or liars could use up the time of every view change. */
  private readonly discredited = new Set<ReplicaIndex>();
  private unsyncedWeight = 0;
  /** The highest entry that is missing, and how long it was asked for. It outlasts a change of target. */
  private gap: { readonly position: number; waited: number; isStuck: boolean } | undefined;
  private pursuedAt = 0;

  constructor(context: Context) {
    this.context = context;
    this.source = context.self;
  }

  /** Whether every peer has had its turn, and none gave the next entry. */
  get isStuck(): boolean {
    return !!this.gap?.isStuck && this.gap.position > this.context.state.log.floor.position;
  }

  /** For the answer to a fetch. */
  receive(from: ReplicaIndex, entries: readonly Entry[]): void {
    const { pursuit } = this;
    if (pursuit?.request?.source !== from) return;
    // A useless answer waits for the deadline.
    if (!this.store(pursuit.reached, entries)) return;
    const { roster, state } = this.context;
    const isComplete = state.log.includes(state.log.trace(pursuit.reached));
    // A source that trickles is as bad as one that stalls.
    if (!isComplete && totalWeight(entries) < roster.cluster.windowBytes / 8) this.changeSource();
    pursuit.request = undefined;
  }

  /** Whether `peer` was asked for entries that a checkpoint at `position` would replace. */
  hasAsked(peer: ReplicaIndex, position: number): boolean {
    const { pursuit } = this;
    const isOpen = pursuit?.request?.source === peer && this.context.time.running < pursuit.request.deadline;
    return isOpen && pursuit.reached.position <= position;
  }

  linkLost(peer: ReplicaIndex): void {
    if (this.pursuit?.request?.source === peer) this.pursuit.request = undefined;
  }

  giveUp(): void {
    this.pursuit = undefined;
  }

  /** Stores the entries that lead down from a trusted point, and says whether any was new. */
  store(trusted: Point, entries: readonly Entry[]): boolean {
    const { effects, roster, state } = this.context;
    if (this.unsyncedWeight > MAX_UNSYNCED_WINDOWS * roster.cluster.windowBytes) return false;
    let expected = trusted;
    let weight = 0;
    for (const entry of entries) {
      if (entry.position > expected.position) continue;
      if (!samePoint(entry, expected)) break;
      expected = parentOf(entry);
      if (state.log.find(entry)) continue;
      effects.persist({ type: 'entry', entry });
      weight += entry.weight;
    }
    this.unsyncedWeight += weight;
    effects.whenDurable(() => (this.unsyncedWeight -= weight));
    return weight > 0;
  }

  /**
   * Whether the whole log up to `target` is stored. If not, it is fetched, in place of any other. One of `holders`
   * is asked first, since a peer that lacks it gives no answer.
   */
  pursue(target: Point, holders: readonly ReplicaIndex[] = []): boolean {
    const { self, state, suspicion } = this.context;
    const { log } = state;
    if (!this.pursuit || !samePoint(this.pursuit.target, target)) {
      this.pursuit = { target, reached: target, request: undefined };
      this.claimant = holders.find(
        (peer) => peer !== self && suspicion.isConnected(peer) && !this.discredited.has(peer),
      );
      this.source = this.claimant ?? this.source;
    }
    const { pursuit } = this;
    const reached = log.trace(pursuit.reached);
    if (reached !== pursuit.reached) pursuit.request = undefined;
    pursuit.reached = reached;
    if (log.includes(reached) || reached.position <= log.floor.position) this.pursuit = undefined;
    else this.request(pursuit);
    if (this.pursuit) this.waitFor(reached);
    else this.gap = undefined;
    return !this.pursuit;
  }

  /** Time without a majority, or without a target, gives no peer its turn. */
  private waitFor({ position }: Point): void {
    const { others, roster, suspicion, time } = this.context;
    const voters = others.filter((peer) => peer < roster.n && suspicion.isConnected(peer));
    const elapsed = time.running - this.pursuedAt;
    this.pursuedAt = time.running;
    if (this.gap?.position !== position || voters.length < roster.t)
      this.gap = { position, waited: 0, isStuck: false };
    else if (elapsed <= suspicion.timeout / 2) this.gap.waited += elapsed;
    // A timeout that doubles later does not undo the turns.
    this.gap.isStuck ||= this.gap.waited > others.length * suspicion.timeout;
  }

  private request(pursuit: Pursuit): void {
    const { effects, roster, state, suspicion, time, self } = this.context;
    if (pursuit.request && time.running < pursuit.request.deadline) return;
    if (this.unsyncedWeight > roster.cluster.windowBytes) return;
    if (pursuit.request || this.source === self || !suspicion.isConnected(this.source)) this.changeSource();
    if (this.source === self) return;
    pursuit.request = { source: this.source, deadline: time.running + suspicion.timeout / 2 };
    const { position, head } = pursuit.reached;
    // Below the end of this log the two have forked, and only what is final is sure to be shared.
    const above = position > state.log.length ? state.log.length : this.context.final;
    effects.sendAtOnce([this.source], { type: 'fetch', from: { position, head }, above });
  }

  private changeSource(): void {
    const { others, suspicion, self } = this.context;
    if (this.source === this.claimant && suspicion.isConnected(this.source))
      this.discredited.add(this.source);
    const connected = others.filter((peer) => suspicion.isConnected(peer));
    this.source = connected.find((peer) => peer > this.source) ?? connected[0] ?? self;
  }
}
