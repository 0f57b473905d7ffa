import type { Hash } from '../ports.ts';
import type { Entry } from '../wire/entry.ts';
import type { MessageOf, ReportId } from '../wire/messages.ts';
import { baseOf, type Report } from '../wire/report.ts';
import { foundingHead, samePoint, toCertificate, type Point, type Statement } from '../wire/statement.ts';
import type { Succession } from '../wire/succession.ts';
import type { Verified } from '../wire/verifier.ts';
import type { CatchUp } from './catch-up.ts';
import type { Context } from './context.ts';
import type { FaultDetector } from './fault-detection.ts';
import { FIRST_VIEW, type ReplicaIndex } from './groups.ts';
import { selectBase, selectTail, type Base } from './select-log.ts';

type Collected = MessageOf<'collected'>;

function idOf({ header, digest }: Report): ReportId {
  return { signer: header.signer, digest };
}

function nameOf({ signer, digest }: ReportId): string {
  return `${signer} ${digest}`;
}

/** One member's part in starting one view: collect reports, exchange them, select a log, confirm it. */
export class ViewChange {
  private readonly context: Context;
  private readonly catchUp: CatchUp;
  private readonly detector: FaultDetector;
  private readonly view: number;
  private readonly fellows: readonly ReplicaIndex[];
  /** The first report that each replica sent here itself. */
  private readonly direct = new Map<ReplicaIndex, Report>();
  /** Those, and the ones that other members collected. */
  private readonly reports = new Map<string, Report>();
  private readonly collected = new Map<ReplicaIndex, Collected>();
  private readonly confirms = new Map<ReplicaIndex, Statement>();
  private announcedAt: number | undefined;
  private hasWaited = false;
  private deadlineFrom: number;
  private base: Base | undefined;
  private founders: readonly string[] | undefined;

  constructor(context: Context, parts: { catchUp: CatchUp; detector: FaultDetector }) {
    this.context = context;
    this.catchUp = parts.catchUp;
    this.detector = parts.detector;
    this.view = context.state.view;
    this.fellows = context.fellows(this.view);
    this.deadlineFrom = context.time.running;
    // The announcement leaves when the view is on disk, and the wait counts from then.
    context.effects.whenDurable(() => (this.announcedAt = context.time.running));
  }

  /** Until the cluster is founded, a missing replica is waited for: no other group could do without it. */
  get awaitsFounders(): boolean {
    return !this.catchUp.isFounded && !this.collected.has(this.context.self);
  }

  receiveReport(from: ReplicaIndex, report: Report): void {
    const { signer, view } = report.header;
    const name = nameOf(idOf(report));
    const isDirect = from === signer && !this.direct.has(signer);
    const isWanted = !this.reports.has(name) && this.listed().some((id) => nameOf(id) === name);
    if (view !== this.view || !(isDirect || isWanted) || !this.context.verifier.report(report)) return;
    if (isDirect) this.direct.set(signer, report);
    this.detector.examine(report, [...this.reports.values()]);
    this.reports.set(name, report);
    if (report.start) this.catchUp.receiveStart(report.start);
  }

  receiveCollected(from: ReplicaIndex, collected: Collected): void {
    if (collected.view !== this.view || !this.fellows.includes(from) || this.collected.has(from)) return;
    if (new Set(collected.reports.map(({ signer }) => signer)).size < collected.reports.length) return;
    if (collected.reports.length > this.context.roster.n) return;
    this.collected.set(from, collected);
    const reports = collected.reports.filter((id) => !this.reports.has(nameOf(id)));
    if (reports.length > 0)
      this.context.effects.send([from], { type: 'want-reports', view: this.view, reports });
  }

  receiveWant(from: ReplicaIndex, { view, reports }: MessageOf<'want-reports'>): void {
    if (view !== this.view || !this.fellows.includes(from)) return;
    for (const name of new Set(reports.map(nameOf))) {
      const report = this.reports.get(name);
      if (report) this.context.effects.send([from], { type: 'report', report });
    }
  }

  receiveConfirm(confirm: Verified<Statement>): void {
    this.detector.compare(confirm, this.confirms.get(confirm.signer));
    if (this.confirms.has(confirm.signer)) return;
    this.confirms.set(confirm.signer, confirm);
    const confirms = [...this.confirms.values()];
    if (confirms.some((other) => !samePoint(other, confirm) || other.digest !== confirm.digest)) {
      this.context.suspicion.complain('confirms-differ');
    } else if (this.founders && confirms.length > this.fellows.length) {
      this.catchUp.receiveStart({ ...toCertificate(confirms), founders: this.founders });
    }
  }

  /** Links lose messages when they break. */
  resendTo(peer: ReplicaIndex): void {
    if (!this.fellows.includes(peer)) return;
    const { effects, self } = this.context;
    const [collected, statement] = [this.collected.get(self), this.confirms.get(self)];
    if (collected) effects.send([peer], collected);
    if (statement) effects.send([peer], { type: 'statement', statement });
  }

  /** Ticks come after pending input has been read, so only they may end the wait. */
  tick(): void {
    const { suspicion, time } = this.context;
    this.hasWaited ||= this.context.isDue(this.waitEnds);
    if (this.awaitsFounders) this.deadlineFrom = time.running;
    const allowed = 2 * this.context.roster.cluster.deltaMs + suspicion.timeout;
    if (time.running - this.deadlineFrom > allowed) suspicion.complain('no-start');
  }

  /** Takes whichever step has become possible. */
  advance(): void {
    if (!this.collected.has(this.context.self)) this.collect();
    if (!this.founders && this.collected.size > this.fellows.length) this.select();
  }

  /** A safety rule: in 2Δ the announcement reaches every correct, timely replica and its report comes back. */
  private get waitEnds(): number {
    return (this.announcedAt ?? Infinity) + 2 * this.context.roster.cluster.deltaMs;
  }

  private listed(): ReportId[] {
    return [...this.collected.values()].flatMap(({ reports }) => reports);
  }

  private collect(): void {
    const { effects, roster, self, time } = this.context;
    const founders = roster.epoch === 0 ? this.catchUp.latestStart?.founders : undefined;
    // An emptied directory must not pass for a replica that has seen nothing. In a later epoch it sends no report.
    const votes = [...this.direct.values()].filter(
      ({ start, header, directory }) => start ?? (!founders || founders[header.signer] === directory),
    );
    const isEnough = this.hasWaited && this.catchUp.isFounded && votes.length >= roster.n - roster.t;
    const hasNoEarlierView = roster.epoch > 0 && this.view === FIRST_VIEW;
    if (votes.length < roster.n && !isEnough && !hasNoEarlierView) {
      if (!this.hasWaited) this.context.isDue(this.waitEnds);
      return;
    }
    const reports = [...this.direct.values()].map(idOf);
    const collected = { type: 'collected', view: this.view, time: time.wall, reports } as const;
    this.collected.set(self, collected);
    effects.send(this.fellows, collected);
  }

  private select(): void {
    const { roster, suspicion, time } = this.context;
    const union = [...new Set(this.listed().map(nameOf))].sort().map((name) => this.reports.get(name));
    if (!union.every((report) => report !== undefined)) return;
    const latestClock = Math.max(...[...this.collected.values()].map((collected) => collected.time));
    if (latestClock > time.wall + roster.cluster.skewMs) return suspicion.complain('clock-ahead');
    this.base ??= selectBase(union);
    if (!this.base) return roster.origin ? this.succeed(roster.origin.succession) : this.found(union);
    const { point } = this.base;
    const holders = union.flatMap((report) => (samePoint(baseOf(report), point) ? report.header.signer : []));
    if (this.catchUp.obtain(point, holders)) this.inherit(union, this.base, latestClock);
  }

  /** The first START is over the empty log, and lists the directory of every replica. */
  private found(union: readonly Report[]): void {
    const { crypto, roster } = this.context;
    const founders = roster.everyone.map(
      (index) => union.find(({ header }) => header.signer === index)?.directory,
    );
    if (!founders.every((id) => id !== undefined)) return;
    this.confirm({ position: 0, head: foundingHead(crypto, founders) }, founders);
  }

  /** The first START of a later epoch is over the log that the one before ended with. */
  private succeed({ entry, receipt }: Succession): void {
    const { roster, state } = this.context;
    const signers = receipt.statements.map(({ signer }) => roster.origin!.previous.keyOf(signer));
    const holders = signers.flatMap((key) => roster.indexOf(key) ?? []);
    if (!state.log.includes(entry)) this.catchUp.fetcher.store(entry, [entry]);
    if (this.catchUp.obtain(entry, holders)) this.confirm(entry, []);
  }

  private inherit(union: readonly Report[], base: Base, latestClock: number): void {
    const { effects, roster, state, verifier } = this.context;
    const verdicts = new Map<Hash, boolean>();
    const selection = selectTail(union, base, {
      group: roster.group(base.start.view),
      baseTime: state.log.timeAt(base.point),
      baseEndsEpoch: this.context.changeAt(base.point) !== undefined,
      latestStamp: latestClock + 2 * roster.cluster.skewMs,
      hasValidBundles: (entry: Entry) => {
        if (!verdicts.has(entry.head)) verdicts.set(entry.head, verifier.bundlesOf(entry));
        return verdicts.get(entry.head)!;
      },
    });
    effects.emit({ type: 'selected', view: this.view, selection });
    // Beside the log, not in it: until a START is adopted, later reports must still show the old tail.
    for (const entry of selection.tail) if (!state.log.find(entry)) effects.persist({ type: 'entry', entry });
    this.confirm(selection.tail.at(-1) ?? base.point, base.start.founders);
  }

  private confirm(selected: Point, founders: readonly string[]): void {
    const { crypto, effects, suspicion } = this.context;
    const keepsFinal = selected.position >= this.context.final && this.context.keepsFinal(selected);
    if (!keepsFinal) return suspicion.complain('selection-drops-final');
    this.founders = founders;
    const statement = this.context.sign('CONFIRM', this.view, selected, foundingHead(crypto, founders));
    effects.send(this.fellows, { type: 'statement', statement });
    this.receiveConfirm(statement);
  }
}
