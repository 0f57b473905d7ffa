import { parentOf, totalWeight, type Entry } from '../wire/entry.ts';
import type { MessageOf } from '../wire/messages.ts';
import { samePoint, type Point, type Receipt, type Start } from '../wire/statement.ts';
import type { Verified } from '../wire/verifier.ts';
import type { Context } from './context.ts';
import type { ReplicaIndex } from './groups.ts';

/** Entries that come faster than the disk takes them are dropped, and fetched later. */
const MAX_UNSYNCED_WINDOWS = 2;

interface Listener {
  adopted(start: Start): void;
  receipted(receipt: Receipt): void;
}

interface Pursuit {
  readonly target: Point;
  /** Everything from here up to the target is stored. */
  reached: Point;
  request: { readonly source: ReplicaIndex; readonly deadline: number } | undefined;
}

/**
 * Brings the log up to the latest START and receipt. Entries are fetched backwards from a certified head,
 * so each is checked by its hash as it arrives, whoever sent it.
 */
export class CatchUp {
  private readonly context: Context;
  private readonly listener: Listener;
  private start: Verified<Start> | undefined;
  /** The latest view whose START would undo something final here. */
  private refusedView = 0;
  /** Kept until it is reached, so that a target which moves under load is not chased forever. */
  private receipt: Receipt | undefined;
  private newestReceipt: Receipt | undefined;
  /** The base that a view change needs, which goes before the others. */
  private wanted: Point | undefined;
  private pursuit: Pursuit | undefined;
  private source: ReplicaIndex;
  private unsyncedWeight = 0;

  constructor(context: Context, listener: Listener) {
    this.context = context;
    this.listener = listener;
    this.source = context.self;
  }

  /** The latest START known, whether or not its log is here yet. */
  get latestStart(): Start | undefined {
    return this.start ?? this.context.state.start;
  }

  receiveStart(start: Start): void {
    const { state, verifier } = this.context;
    if (start.view <= Math.max(this.latestStart?.view ?? 0, this.refusedView) || start.view > state.view)
      return;
    if (verifier.start(start)) this.start = start;
  }

  receiveEntries(from: ReplicaIndex, { receipt, entries }: MessageOf<'entries'>): void {
    if (receipt) {
      if (this.receiveReceipt(receipt)) this.store(receipt, entries);
      return;
    }
    const { pursuit } = this;
    if (pursuit?.request?.source !== from) return;
    const isUseful = this.store(pursuit.reached, entries);
    // A source that trickles is as bad as one that stalls. A useless answer waits for the deadline.
    if (isUseful && totalWeight(entries) < this.context.roster.cluster.windowBytes / 8) this.changeSource();
    if (isUseful) pursuit.request = undefined;
  }

  /** Whether the whole log up to `point` is stored. If not, it is fetched. */
  obtain(point: Point): boolean {
    this.wanted = point;
    if (!this.pursue(point)) return false;
    this.wanted = undefined;
    return true;
  }

  /** Whether `peer` was asked for entries that a checkpoint at `position` would replace. */
  hasAsked(peer: ReplicaIndex, position: number): boolean {
    return this.pursuit?.request?.source === peer && this.pursuit.reached.position <= position;
  }

  viewLeft(): void {
    this.wanted = undefined;
  }

  linkLost(peer: ReplicaIndex): void {
    if (this.pursuit?.request?.source === peer) this.pursuit.request = undefined;
  }

  /** Adopts what is complete, and asks for what is missing. */
  advance(): void {
    const { state } = this.context;
    if (this.start && this.isAtHand(this.start)) this.adopt(this.start);
    if (this.receipt?.view === this.refusedView) return this.declareAnarchy(this.receipt);
    // A receipt of a later view waits for that view's START.
    while (!this.start && this.receipt && this.receipt.view <= state.startView) {
      const { receipt } = this;
      if (receipt.position > state.receipted) {
        if (receipt.view === state.startView && !this.isAtHand(receipt)) return;
        this.acceptReceipt(receipt);
      }
      [this.receipt, this.newestReceipt] = [this.newestReceipt, undefined];
    }
  }

  /** For a receipt whose log is stored. */
  acceptReceipt(receipt: Receipt): void {
    const { effects, state } = this.context;
    const mayExtend = receipt.view === state.startView && this.context.keepsFinal(receipt);
    if (!state.log.includes(receipt) && !mayExtend) return this.declareAnarchy(receipt);
    effects.persistLazily({ type: 'receipt', receipt });
    if (receipt.position > this.context.final) effects.whenDurable(() => this.context.finalize(receipt));
    this.listener.receipted(receipt);
  }

  private receiveReceipt(receipt: Receipt): boolean {
    const { state, verifier } = this.context;
    const isOld = receipt.position <= state.receipted;
    if ((isOld && state.log.includes(receipt)) || receipt.view > state.view) return false;
    if (!verifier.receipt(receipt)) return false;
    if (isOld) this.declareAnarchy(receipt);
    else if (!this.receipt) this.receipt = receipt;
    else if (receipt.position > (this.newestReceipt ?? this.receipt).position) this.newestReceipt = receipt;
    return !isOld;
  }

  /** Stores the entries that lead down from a trusted point, and says whether any was new. */
  private store(trusted: Point, entries: readonly Entry[]): boolean {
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

  private adopt(start: Verified<Start>): void {
    this.start = undefined;
    // It may be a START that never took effect, older than this replica's checkpoint. Only a receipt shows anarchy.
    if (!this.context.keepsFinal(start)) {
      this.refusedView = start.view;
      return;
    }
    this.context.effects.persist({ type: 'start', start });
    // Adopting may forget entries beside the log, which a pursuit had counted on.
    this.pursuit = undefined;
    this.listener.adopted(start);
  }

  private declareAnarchy({ position }: Point): void {
    this.context.effects.emit({ type: 'anarchy', position });
  }

  private isAtHand(point: Point): boolean {
    return this.wanted && !samePoint(this.wanted, point) ? false : this.pursue(point);
  }

  private pursue(target: Point): boolean {
    const { log } = this.context.state;
    if (!this.pursuit || !samePoint(this.pursuit.target, target)) {
      this.pursuit = { target, reached: target, request: undefined };
    }
    const { pursuit } = this;
    const reached = log.trace(pursuit.reached);
    if (reached !== pursuit.reached) pursuit.request = undefined;
    pursuit.reached = reached;
    if (log.includes(reached) || reached.position <= log.floor.position) this.pursuit = undefined;
    else this.request(pursuit);
    return !this.pursuit;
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
    const connected = others.filter((peer) => suspicion.isConnected(peer));
    this.source = connected.find((peer) => peer > this.source) ?? connected[0] ?? self;
  }
}
