import type { MessageOf } from '../wire/messages.ts';
import type { Point, Receipt } from '../wire/statement.ts';
import type { Context } from './context.ts';
import type { Group, ReplicaIndex } from './groups.ts';

/** Each push costs the passive replica a receipt to verify and a sync, so under load pushes are gathered. */
const PUSH_INTERVAL_MS = 10;
const PUSH_WEIGHT = 2 ** 20;
const MAX_SERVED_WEIGHT = 4 * 2 ** 20;

/** Gives other replicas the final entries that they lack, off the critical path. */
export class LazyReplication {
  private readonly context: Context;
  /** The replicas that this member feeds in the present view. */
  private fed: readonly ReplicaIndex[] = [];
  private pushed = 0;
  private pushedAt = -Infinity;
  private unpushedWeight = 0;
  private weighed = 0;
  /** How far this replica was when each peer's last heartbeat came. */
  private readonly receiptedAtHeartbeat = new Map<ReplicaIndex, number>();

  constructor(context: Context) {
    this.context = context;
  }

  /** There are as many followers as passive replicas, and each feeds one. They share the standbys. */
  viewStarted({ followers, passives }: Pick<Group, 'followers' | 'passives'>): void {
    const { roster, self, state } = this.context;
    const feeders = followers.length > 0 ? followers : [self];
    const readers = [...passives.slice(0, followers.length), ...roster.peers.slice(roster.n)];
    this.fed = readers.filter((_, index) => feeders[index % feeders.length] === self);
    this.pushed = this.weighed = state.receipted;
    this.unpushedWeight = 0;
  }

  viewLeft(): void {
    this.fed = [];
  }

  advance(): void {
    const { log, receipt } = this.context.state;
    if (this.fed.length === 0 || !receipt || receipt.position <= this.pushed) return;
    while (this.weighed < receipt.position) this.unpushedWeight += log.at(++this.weighed)?.weight ?? 0;
    if (this.unpushedWeight < PUSH_WEIGHT && !this.context.isDue(this.pushedAt + PUSH_INTERVAL_MS)) return;
    for (const reader of this.fed) this.serve(reader, receipt, this.pushed, receipt);
    this.pushed = receipt.position;
    this.pushedAt = this.context.time.running;
    this.unpushedWeight = 0;
  }

  receiveFetch(from: ReplicaIndex, fetch: MessageOf<'fetch'>): void {
    const { checkpoint, log } = this.context.state;
    if (checkpoint && fetch.from.position <= log.floor.position) {
      this.context.effects.send([from], { type: 'checkpoint', checkpoint, isNeeded: true });
    } else this.serve(from, fetch.from, fetch.above, undefined);
  }

  /** Tells a peer that has fallen behind what to catch up to, whoever should have fed it. */
  receiveHeartbeat(from: ReplicaIndex, { startView, receipted }: MessageOf<'heartbeat'>): void {
    const { effects, state } = this.context;
    if (state.start && startView < state.startView)
      effects.send([from], { type: 'start', start: state.start });
    // Under load every peer is a little behind, so compare with one heartbeat ago.
    if (receipted < (this.receiptedAtHeartbeat.get(from) ?? state.receipted)) {
      effects.send([from], { type: 'entries', receipt: state.receipt, entries: [] });
    }
    this.receiptedAtHeartbeat.set(from, state.receipted);
  }

  private serve(to: ReplicaIndex, from: Point, above: number, receipt: Receipt | undefined): void {
    const { effects, roster, state } = this.context;
    const entries = state.log.descend(from, above, Math.min(MAX_SERVED_WEIGHT, roster.cluster.windowBytes));
    if (entries.length > 0) effects.emit({ type: 'serve', to, entries, receipt });
  }
}
