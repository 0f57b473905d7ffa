import { MAX_ENTRIES_IN_FLIGHT, parentOf, samePoint } from '@xpaxos/core/internal';
import type { Entry, Point, ReplicaIndex } from '@xpaxos/core/internal';
import type { MessageOf } from '../shared/messages.ts';
import type { Seat } from '../shared/seat.ts';
import { Tally } from '../shared/tally.ts';

const MAX_WAITING_WINDOWS = 4;

/** PBFT's three phases in one view. */
export class Agreement {
  private readonly seat: Seat;
  private readonly prepares = new Tally();
  private readonly commits = new Tally();
  /** PRE-PREPAREs that cannot be accepted yet, oldest first. */
  private readonly waiting: Entry[] = [];
  private waitingWeight = 0;
  /** How far this replica has told the others that it has accepted, or -1. */
  private announced = -1;
  private hasNews = true;

  constructor(seat: Seat) {
    this.seat = seat;
  }

  get isBehind(): boolean {
    return this.waiting.length > 0;
  }

  receiveProposal(entry: Entry): void {
    const { context, leader } = this.seat;
    this.prepares.add(leader, { position: entry.position, head: entry.head });
    this.waiting.push(entry);
    this.waitingWeight += entry.weight;
    while (this.waitingWeight > MAX_WAITING_WINDOWS * context.roster.cluster.windowBytes) this.takeWaiting();
  }

  /** A lying primary may have started the view differently for others. */
  receiveVote(from: ReplicaIndex, { view, start, accepted, prepared }: MessageOf<'vote'>): void {
    const { isStarted, state } = this.seat;
    if (!isStarted || view !== state.view || start !== state.stance.start.head) return;
    this.prepares.add(from, accepted);
    if (prepared) this.commits.add(from, prepared);
    this.hasNews = true;
  }

  advance(): void {
    const { learner, quorum, state } = this.seat;
    if (this.hasNews) {
      const committed = this.pointReached(this.commits.reachedBy(quorum, state.log));
      if (committed) learner.learn(committed);
    }
    this.hasNews = false;
    while (this.waiting[0] && this.waiting[0].position <= state.log.length + Number(this.hasRoom)) {
      const entry = this.takeWaiting();
      if (!this.isAcceptable(entry)) continue;
      this.seat.accept(entry);
      this.hasNews = true;
    }
  }

  /** One sync and one message serve all that it has accepted, and all that it has seen prepared, since the last. */
  flush(): void {
    const { seat } = this;
    const { context, state } = seat;
    const isFirst = this.announced < 0;
    const entry = seat.isLeader && !isFirst && this.hasRoom ? seat.nextEntry() : undefined;
    if (entry) {
      // The PRE-PREPARE is the primary's PREPARE.
      seat.post(context.others, { type: 'propose', view: state.view, entry, decided: undefined });
      this.announced = entry.position;
    }
    const { position, head } = state.tip;
    // Its own vote counts at once, since the lock reaches the disk after the entry.
    this.prepares.add(context.self, { position, head });
    if (this.lock() || position > this.announced) this.vote(context.others);
    this.announced = position;
  }

  vote(to: readonly ReplicaIndex[]): void {
    const { context, state } = this.seat;
    const { view, start, lock } = state.stance;
    const prepared = lock.view === view ? lock.point : undefined;
    this.seat.post(to, { type: 'vote', view, start: start.head, accepted: state.tip, prepared });
    context.effects.whenDurable(() => {
      if (prepared) this.commits.add(context.self, prepared);
      this.hasNews = true;
    });
  }

  /** The window bounds what a VIEW-CHANGE must list. */
  private get hasRoom(): boolean {
    const { decided, log, stance } = this.seat.state;
    return log.length < Math.max(decided.position, stance.start.position) + MAX_ENTRIES_IN_FLIGHT;
  }

  private takeWaiting(): Entry {
    const entry = this.waiting.shift()!;
    this.waitingWeight -= entry.weight;
    return entry;
  }

  private isAcceptable(entry: Entry): boolean {
    const { context, state } = this.seat;
    const { tip } = state;
    return (
      samePoint(parentOf(entry), tip) &&
      context.isTimely(entry.time, tip.time) &&
      context.verifier.bundlesOf(entry)
    );
  }

  private pointReached(position: number): Point | undefined {
    const { state } = this.seat;
    return position >= state.stance.start.position ? state.pointAt(position) : undefined;
  }

  /** Says whether the lock has moved. Runs of earlier views can then vouch for no lock that is needed. */
  private lock(): boolean {
    const { quorum, state } = this.seat;
    const { view, start, lock } = state.stance;
    const point = this.pointReached(this.prepares.reachedBy(quorum, state.log));
    if (!point || (lock.view === view && point.position <= lock.point.position)) return false;
    this.seat.save({ lock: { view, start: start.head, point }, runs: [] });
    return true;
  }
}
