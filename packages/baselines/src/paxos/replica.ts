import { parentOf, samePoint } from '@xpaxos/core/internal';
import type { PeerMessage, ReplicaIndex, RuntimeOptions } from '@xpaxos/core/internal';
import type { Message, MessageOf } from '../shared/messages.ts';
import { BaselineReplica } from '../shared/replica.ts';
import type { Seat } from '../shared/seat.ts';
import { Leadership } from './leadership.ts';

/** Multi-Paxos. A view is a ballot, and accepting an entry accepts the log before it. */
export class PaxosReplica extends BaselineReplica {
  protected readonly witnesses = 1;
  /** A leader that restarts has none: it has forgotten what it proposed, and needs a new ballot. */
  private leadership: Leadership | undefined;
  private lead: MessageOf<'lead'> | undefined;
  private owesAck = false;

  constructor(seat: Seat, options: RuntimeOptions) {
    const isNew = !seat.state.identity;
    super(seat, options);
    if (isNew && seat.isLeader) this.leadership = new Leadership(seat);
  }

  protected override get isWaiting(): boolean {
    return super.isWaiting || this.leadership?.isEstablished === false;
  }

  protected receive(from: ReplicaIndex, message: Message): void {
    const { seat } = this;
    if (!('view' in message) || message.view < seat.state.view) return;
    if (message.view > seat.state.view) this.enter(message.view);
    switch (message.type) {
      case 'beat':
        if (message.startView === message.view) return;
        return from === seat.leader ? this.promise() : this.leadership?.remind(from);
      case 'promise':
        return this.leadership?.promised(from, message);
      case 'lead':
        if (!seat.isStarted) this.lead = message;
        return;
      case 'propose':
        return this.receiveProposal(message);
      case 'accepted':
        return this.leadership?.accepted(from, message.tip);
      default:
    }
  }

  /** Each follower feeds one passive replica with what is decided. */
  protected override receiveEntries(
    from: ReplicaIndex,
    message: Extract<PeerMessage, { type: 'entries' }>,
  ): void {
    const { learner, state } = this.seat;
    const { receipt, entries } = message;
    if (!receipt) return super.receiveEntries(from, message);
    if (receipt.position <= state.decided.position) return;
    learner.fetcher.store(receipt, entries);
    learner.learn(receipt);
  }

  protected advance(): void {
    const { seat, lead } = this;
    this.leadership?.advance();
    if (!lead || !seat.adopt(lead.start)) return;
    const { followers } = lead;
    const passives = seat.context.roster.everyone.filter(
      (one) => one !== seat.leader && !followers.includes(one),
    );
    this.lazy.viewStarted({ followers, passives });
    this.owesAck = followers.includes(seat.context.self);
    this.lead = undefined;
  }

  protected flush(): void {
    const { seat } = this;
    this.leadership?.propose();
    if (this.owesAck)
      seat.post([seat.leader], { type: 'accepted', view: seat.state.view, tip: seat.state.tip });
    this.owesAck = false;
  }

  /** A leader that is stuck keeps its place, and looks for other followers with its next ballot. */
  protected override review(): void {
    const { context, isLeader, pacemaker, state } = this.seat;
    const isStuck = isLeader && pacemaker.isFounded && (!this.leadership?.isWhole || this.isTroubled);
    const reachable = context.others.filter((peer) => pacemaker.isReachable(peer));
    if (isStuck && reachable.length >= context.roster.t) this.enter(state.view + context.roster.n);
    else super.review();
  }

  protected override enter(view: number): void {
    const { seat } = this;
    const leads = seat.context.roster.group(view).primary === seat.context.self;
    this.leadership = leads ? new Leadership(seat) : undefined;
    this.lead = undefined;
    this.owesAck = false;
    super.enter(view);
    this.promise();
  }

  private promise(): void {
    const { seat } = this;
    const { view, startView, tip } = seat.state;
    if (!seat.isLeader && !seat.isStarted)
      seat.post([seat.leader], { type: 'promise', view, startView, tip });
  }

  private receiveProposal({ entry, decided }: MessageOf<'propose'>): void {
    const { seat } = this;
    if (!seat.isStarted || !samePoint(parentOf(entry), seat.state.tip)) return;
    seat.accept(entry);
    this.owesAck = true;
    if (decided) seat.learner.learn(decided);
  }
}
