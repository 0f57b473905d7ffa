import type { Point, ReplicaIndex } from '@xpaxos/core/internal';
import type { MessageOf } from '../shared/messages.ts';
import type { Seat } from '../shared/seat.ts';
import { Tally } from '../shared/tally.ts';

type Promised = Pick<MessageOf<'promise'>, 'startView' | 'tip'>;

/** The leader's part in one ballot: phase 1 once, then phase 2 with t followers. */
export class Leadership {
  /** Its followers have accepted all that it inherited. */
  isEstablished = false;
  private readonly seat: Seat;
  private readonly promises = new Map<ReplicaIndex, Promised>();
  private readonly acks = new Tally();
  private plan: Pick<MessageOf<'lead'>, 'start' | 'followers'> | undefined;

  constructor(seat: Seat) {
    this.seat = seat;
  }

  /** Whether it can still reach all its followers. */
  get isWhole(): boolean {
    return this.plan?.followers.every((follower) => this.seat.pacemaker.isReachable(follower)) ?? true;
  }

  promised(from: ReplicaIndex, promise: Promised): void {
    this.promises.set(from, promise);
  }

  accepted(from: ReplicaIndex, tip: Point): void {
    const { learner, quorum, state } = this.seat;
    this.acks.add(from, tip);
    const chosen = state.pointAt(this.acks.reachedBy(quorum, state.log));
    if (!chosen) return;
    this.isEstablished = true;
    learner.learn(chosen);
  }

  remind(...peers: ReplicaIndex[]): void {
    const { seat, plan } = this;
    if (plan && seat.isStarted) seat.post(peers, { type: 'lead', view: seat.state.view, ...plan });
  }

  advance(): void {
    const { seat } = this;
    if (seat.isStarted || !seat.pacemaker.isFounded) return;
    this.plan ??= this.makePlan();
    if (!this.plan || !seat.adopt(this.plan.start)) return;
    this.remind(...seat.context.others);
    this.acceptOwn();
  }

  /** The leader's disk and its followers' work at the same time. */
  propose(): void {
    const { seat } = this;
    const entry = this.isEstablished && seat.nextEntry();
    if (!entry) return;
    const { view, decided } = seat.state;
    seat.postAtOnce(this.plan!.followers, { type: 'propose', view, entry, decided });
    this.acceptOwn();
  }

  private acceptOwn(): void {
    const { context, state } = this.seat;
    const { tip } = state;
    context.effects.whenDurable(() => this.accepted(context.self, tip));
  }

  /** For Δ it waits for the replicas that follow it in the cluster file, and then takes any. */
  private makePlan(): Leadership['plan'] {
    const { context, movedAt, pacemaker, state } = this.seat;
    const { cluster, t } = context.roster;
    const everyone = context.roster.group(state.view).followers;
    const reachable = everyone.filter((peer) => pacemaker.isReachable(peer));
    // In a new cluster, a peer that cannot be reached is only about to connect.
    const preferred = state.view === 1 ? everyone : reachable;
    const followers = reachable.filter((peer) => this.promises.has(peer)).slice(0, t);
    if (followers.length < t) return undefined;
    if (followers.at(-1) !== preferred[t - 1] && !context.isDue(movedAt + cluster.deltaMs)) return undefined;
    const offers: Promised[] = [state, ...this.promises.values()];
    const [latest] = offers.sort((a, b) => b.startView - a.startView || b.tip.position - a.tip.position);
    return { start: latest!.tip, followers };
  }
}
