import type { Signer } from '@xpaxos/core';
import type { Point, ReplicaIndex, RuntimeOptions } from '@xpaxos/core/internal';
import type { Message, MessageOf, Report } from '../shared/messages.ts';
import { BaselineReplica } from '../shared/replica.ts';
import type { Seat } from '../shared/seat.ts';
import { GENESIS } from '../shared/stance.ts';
import { Agreement } from './agreement.ts';
import { isGenuine, makeReport, runOf, selectStart } from './view-change.ts';

/** PBFT, with MACs in a view and signatures only to change it. */
export class PbftReplica extends BaselineReplica {
  protected readonly witnesses: number;
  private readonly signer: Signer;
  private agreement: Agreement;
  /** Each peer's latest, since they may come before this replica has reached their view. */
  private readonly votes = new Map<ReplicaIndex, MessageOf<'vote'>>();
  private readonly reports = new Map<ReplicaIndex, Report>();
  /** These two are for the present view. */
  private newView: MessageOf<'new-view'> | undefined;
  private start: Point | undefined;

  constructor(seat: Seat, options: RuntimeOptions) {
    super(seat, options);
    this.witnesses = seat.context.roster.t + 1;
    this.signer = options.signer;
    this.agreement = new Agreement(seat);
    if (seat.state.view === 1) this.start = GENESIS;
  }

  protected override get isWaiting(): boolean {
    return super.isWaiting || this.agreement.isBehind;
  }

  protected receive(from: ReplicaIndex, message: Message): void {
    const { leader, state } = this.seat;
    switch (message.type) {
      case 'propose':
        if (from === leader && message.view === state.view) this.agreement.receiveProposal(message.entry);
        return;
      case 'vote':
        this.votes.set(from, message);
        return this.agreement.receiveVote(from, message);
      case 'beat':
        return message.view > state.view ? undefined : this.repeatFor(from, message);
      case 'view-change':
        return this.receiveReport(from, message.report);
      case 'new-view':
        return this.receiveNewView(from, message);
      default:
    }
  }

  protected advance(): void {
    const { seat, start } = this;
    if (!seat.isStarted) {
      if (!start || !seat.adopt(start)) return;
      // Once the primary's own choice is on disk, no restart can make it choose again.
      if (this.newView) seat.post(seat.context.others, this.newView);
      for (const [from, vote] of this.votes) this.agreement.receiveVote(from, vote);
    }
    this.agreement.advance();
  }

  protected flush(): void {
    if (this.seat.isStarted) this.agreement.flush();
  }

  protected override enter(view: number): void {
    const { seat } = this;
    if (seat.isStarted) seat.save({ view, runs: [...seat.state.stance.runs, runOf(seat.state)] });
    this.agreement = new Agreement(seat);
    this.newView = this.start = undefined;
    super.enter(view);
    this.report();
  }

  /** Whatever was sent to a peer may have been lost. */
  private repeatFor(peer: ReplicaIndex, { startView }: MessageOf<'beat'>): void {
    const { seat, newView } = this;
    if (!seat.isStarted) return peer === seat.leader || seat.isLeader ? this.report() : undefined;
    if (newView && startView < newView.view) seat.post([peer], newView);
    this.agreement.vote([peer]);
  }

  private report(): void {
    const { seat } = this;
    const { context, state } = seat;
    if (this.start || seat.isStarted) return;
    const own = this.reports.get(context.self);
    const report =
      own?.view === state.view ? own : makeReport(context, state, (text) => this.signer.sign(text));
    this.reports.set(context.self, report);
    if (seat.isLeader) this.select();
    else seat.post([seat.leader], { type: 'view-change', report });
  }

  private receiveReport(from: ReplicaIndex, report: Report): void {
    const { context, isLeader } = this.seat;
    const isNew = report.signer === from && report.view > (this.reports.get(from)?.view ?? 0);
    if (!isNew || !isGenuine(context, report)) return;
    this.reports.set(from, report);
    if (isLeader) this.report();
  }

  private select(): void {
    const { context, quorum, state } = this.seat;
    const reports = [...this.reports.values()].filter(({ view }) => view === state.view);
    this.start = selectStart(reports, context.roster.t, quorum);
    if (this.start) this.newView = { type: 'new-view', view: state.view, reports };
  }

  /** A backup repeats the primary's choice from the same reports. */
  private receiveNewView(from: ReplicaIndex, { view, reports }: MessageOf<'new-view'>): void {
    const { context, isStarted, quorum, state } = this.seat;
    const isNew = view > state.view || (view === state.view && !isStarted && !this.start);
    if (!isNew || from !== context.roster.group(view).primary) return;
    if (new Set(reports.map(({ signer }) => signer)).size < reports.length) return;
    if (!reports.every((report) => report.view === view && isGenuine(context, report))) return;
    const start = selectStart(reports, context.roster.t, quorum);
    if (start && view > state.view) this.enter(view);
    // Entering it may have led straight on to a later one.
    if (view === state.view) this.start = start;
  }
}
