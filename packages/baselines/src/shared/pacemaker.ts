import type { Context, ReplicaIndex } from '@xpaxos/core/internal';
import type { MessageOf } from './messages.ts';

/**
 * Decides when to change the view, from the peers' beats. A replica that suspects its leader says so and goes on
 * working, and leaves only once a quorum wants to. One slow replica is thus never stranded in a view of its own.
 */
export class Pacemaker {
  /** The view that this replica wants. */
  wish = 0;
  private readonly context: Context;
  private readonly quorum: number;
  private readonly latest = new Map<ReplicaIndex, MessageOf<'beat'>>();
  /** The highest view that t+1 have wanted. It stays with them, so that the rest follow too. */
  private joined = 0;
  private hasMetEveryone = false;

  constructor(context: Context, quorum: number) {
    this.context = context;
    this.quorum = quorum;
  }

  get beats(): MessageOf<'beat'>[] {
    return [...this.latest.values()];
  }

  /** Like XPaxos, a new cluster waits for all its replicas, so that its first view is the one that was meant. */
  get isFounded(): boolean {
    const { state } = this.context;
    return this.hasMetEveryone || state.view > 1 || state.log.length > 0;
  }

  isReachable(peer: ReplicaIndex): boolean {
    return this.latest.has(peer) && this.context.suspicion.isConnected(peer);
  }

  heard(peer: ReplicaIndex, beat: MessageOf<'beat'>): void {
    this.latest.set(peer, beat);
    // A wish is 0 until its sender knows that the cluster is founded.
    this.hasMetEveryone ||= this.latest.size === this.context.others.length || beat.wish > 0;
  }

  /** Gives the view to be in. */
  review(isTroubled: boolean): number {
    const { roster, state } = this.context;
    if (!this.isFounded) return state.view;
    const wishes = this.beats.map(({ wish }) => wish);
    const wantedBy = (count: number): number => [this.wish, ...wishes].sort((a, b) => b - a)[count - 1] ?? 0;
    this.wish = Math.max(this.joined, state.view + Number(isTroubled));
    this.joined = Math.max(this.joined, wantedBy(roster.t + 1));
    this.wish = Math.max(this.wish, this.joined);
    return Math.max(state.view, wantedBy(this.quorum));
  }
}
