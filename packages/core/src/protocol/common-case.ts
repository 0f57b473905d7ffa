import { makeEntry, parentOf, type Entry } from '../wire/entry.ts';
import { ENTRY_WEIGHT } from '../wire/limits.ts';
import { baseOf, type Prepared } from '../wire/report.ts';
import { epochOf, isVote, samePoint, toCertificate } from '../wire/statement.ts';
import type { Certificate, Receipt, Start, Statement } from '../wire/statement.ts';
import type { Verified } from '../wire/verifier.ts';
import type { Context } from './context.ts';
import type { Applied, FaultDetector } from './fault-detection.ts';
import type { Group, ReplicaIndex } from './groups.ts';
import type { Intake } from './intake.ts';
import { Pipeline, type Slot } from './pipeline.ts';
import type { Reason } from './suspicion.ts';

/** One member's part in one started view: order, certify, apply, and gather receipts. */
export class CommonCase {
  private readonly context: Context;
  private readonly intake: Intake;
  private readonly detector: FaultDetector;
  private readonly onReceipt: (receipt: Receipt) => void;
  private readonly start: Start;
  private readonly view: number;
  private readonly group: Group;
  private readonly fellows: readonly ReplicaIndex[];
  private readonly isPrimary: boolean;
  private readonly pipeline: Pipeline;
  /** For t ≥ 3: how far each member has said that its certificates are on disk. */
  private readonly stored = new Map<ReplicaIndex, number>();
  /** The last position for which this member signed a RESULT. */
  private answered: number;

  constructor(
    context: Context,
    start: Start,
    parts: { intake: Intake; detector: FaultDetector; onReceipt: (receipt: Receipt) => void },
  ) {
    this.context = context;
    this.intake = parts.intake;
    this.detector = parts.detector;
    this.onReceipt = parts.onReceipt;
    this.start = start;
    this.view = start.view;
    this.group = context.roster.group(start.view);
    this.fellows = context.fellows(start.view);
    this.isPrimary = this.group.primary === context.self;
    const change = context.changeAt(start);
    this.answered = start.position - (change ? 1 : 0);
    this.pipeline = new Pipeline(this.answered, context.roster.cluster.windowBytes, context.time.running);
    if (change) context.effects.whenDurable(() => this.voteAgain(change));
    // NEW-VIEW: once this empty entry is final, so is all that the view inherited.
    else if (this.isPrimary) this.propose([]);
  }

  /** Called when the disk is idle, so that batches grow while a sync is in flight and never wait on a timer. */
  flush(): void {
    if (!this.isPrimary) return this.intake.forwardTo(this.group.primary);
    if (this.context.changeAt(this.context.state.tip)) return;
    const batch = this.intake.takeBatch(this.pipeline.room() - ENTRY_WEIGHT);
    if (batch.length > 0) this.propose(batch);
  }

  receivePrepare(from: ReplicaIndex, prepared: Prepared): void {
    if (from !== this.group.primary || prepared.prepare.view !== this.view) return;
    const flaw = this.flawIn(prepared);
    if (flaw) return this.context.suspicion.complain(flaw, from);
    const { prepare, entry } = prepared;
    const { effects, roster } = this.context;
    this.accept(prepare, entry);
    this.intake.ordered(entry);
    this.count(prepare);
    if (!this.isLive) return;
    const commit = this.context.sign('COMMIT', this.view, entry);
    // For t = 1 the RESULT serves as the COMMIT, and the certificate joins the entry's write.
    if (roster.t > 1) effects.send(this.fellows, { type: 'statement', statement: commit });
    this.count(commit);
  }

  receiveStatement(statement: Verified<Statement>): void {
    if (isVote(statement)) this.count(statement);
    else if (statement.kind === 'STORED' && this.context.state.log.includes(statement))
      this.noteStored(statement);
  }

  applied(applied: Applied): void {
    const slot = this.pipeline.slot(applied.position);
    if (slot?.head !== applied.head) return;
    slot.applyMs = applied.ms;
    slot.waitingSince = this.context.time.running;
    this.answered = applied.position;
    const result = this.context.sign('RESULT', this.view, applied, applied.digest);
    // Only what is on disk gets applied.
    this.context.effects.sendAtOnce(this.fellows, { type: 'statement', statement: result });
    this.count(result);
  }

  receipted({ view, position }: Receipt): void {
    if (view === this.view) this.pipeline.retireThrough(position, this.context.time.running);
  }

  tick(): void {
    const { suspicion, time, final, state } = this.context;
    const { oldest, advancedAt } = this.pipeline;
    if (this.intake.isCensored(oldest ? undefined : advancedAt))
      suspicion.complain('censorship', this.group.primary);
    if (!oldest) {
      const isUnopened = state.receipted <= this.start.position;
      if (isUnopened && time.running - advancedAt > suspicion.timeout) suspicion.complain('no-receipt');
    } else if (oldest.slot.applyMs === undefined && oldest.position <= final) {
      this.commitWhileApplying(oldest.slot);
    } else {
      // A slow machine is slow on every member, and is no reason to change the view.
      const allowed = suspicion.timeout + 2 * (oldest.slot.applyMs ?? 0);
      if (time.running - Math.max(oldest.slot.waitingSince, advancedAt) > allowed)
        suspicion.complain('no-receipt');
    }
  }

  private get isLive(): boolean {
    const { state, suspicion } = this.context;
    return state.view === this.view && state.epoch === epochOf(this.start) && !suspicion.complaint;
  }

  /** Nothing may follow a change, not even NEW-VIEW. So the members vote on the change itself, with START on disk. */
  private voteAgain(change: Entry): void {
    if (!this.isLive) return;
    this.pipeline.accept(change, this.context.time.running);
    const statement = this.context.sign('COMMIT', this.view, change);
    this.context.effects.sendAtOnce(this.fellows, { type: 'statement', statement });
    this.count(statement);
    const applied = this.detector.recall(change.position);
    if (applied) this.applied(applied);
  }

  private propose(bundles: Entry['bundles']): void {
    const { crypto, effects, state, time } = this.context;
    const entry = makeEntry(crypto, state.tip, Math.max(time.wall, state.tip.time), bundles);
    const prepare = this.context.sign('PREPARE', this.view, entry);
    this.accept(prepare, entry);
    effects.send(this.fellows, { type: 'prepare', prepare, entry });
    effects.whenDurable(() => this.count(prepare));
  }

  private flawIn(prepared: Prepared): Reason | undefined {
    const { state, verifier } = this.context;
    const { prepare, entry } = prepared;
    if (!verifier.prepared(prepared, this.view)) return 'bad-prepare';
    if (!samePoint(parentOf(entry), state.tip)) {
      this.detector.compare(prepare, this.pipeline.slot(entry.position)?.votes.get(prepare.signer));
      return 'bad-prepare';
    }
    if (this.context.changeAt(state.tip)) return 'bad-prepare';
    // A correct primary stays within a window of its last receipt, which holds this member's RESULT.
    if (entry.weight > this.pipeline.room(this.answered)) return 'window-overflow';
    if (!this.context.isTimely(entry.time, state.tip.time)) return 'bad-stamp';
    return verifier.bundlesOf(entry) ? undefined : 'bad-bundle';
  }

  private accept(prepare: Statement, entry: Entry): void {
    this.context.effects.persist({ type: 'entry', entry });
    this.context.effects.persist({ type: 'accept', prepare });
    this.pipeline.accept(entry, this.context.time.running);
  }

  private count(vote: Statement): void {
    const slot = this.isLive ? this.pipeline.slot(vote.position) : undefined;
    if (!slot) return;
    const { suspicion, state, self } = this.context;
    for (const { head } of slot.votes.values()) {
      if (head === vote.head) continue;
      this.detector.compare(vote, slot.votes.get(vote.signer));
      return suspicion.complain('heads-differ');
    }
    if (!slot.votes.has(vote.signer)) slot.votes.set(vote.signer, vote);
    if (vote.kind === 'RESULT' && !slot.results.has(vote.signer)) slot.results.set(vote.signer, vote);
    // A vote under this key that this process did not cast must not certify what it has not accepted.
    if (slot.head !== vote.head || !slot.votes.has(self) || !state.log.includes(vote)) return;
    const { length } = this.group.members;
    if (slot.votes.size === length) {
      // Every member holds the START, and every later view keeps what a START has.
      if (vote.position === this.start.position) this.context.finalize(vote);
      else if (vote.position > baseOf(state).position)
        this.certified(toCertificate([...slot.votes.values()]));
    }
    if (vote.kind === 'RESULT') this.countResult(slot, vote);
  }

  /** The rule for when an entry is final, and may be applied. */
  private certified(certificate: Certificate): void {
    const { effects, roster } = this.context;
    const record = { type: 'certificate', certificate } as const;
    if (this.isPrimary) this.context.finalize(certificate);
    if (roster.t >= 3) {
      // One member's certificate may miss the view change while liars outvote the honest tails.
      effects.persist(record);
      effects.whenDurable(() => this.announceStored(certificate));
    } else if (this.isPrimary) effects.persistLazily(record);
    else {
      // Forgotten in a crash, the certificate could not outrank the tails of a lying primary and follower.
      effects.persist(record);
      effects.whenDurable(() => this.context.finalize(certificate));
    }
  }

  private announceStored(certificate: Certificate): void {
    if (!this.isLive) return;
    const statement = this.context.sign('STORED', this.view, certificate);
    const followers = this.fellows.filter((member) => member !== this.group.primary);
    this.context.effects.sendAtOnce(followers, { type: 'statement', statement });
    this.noteStored(statement);
  }

  private noteStored({ signer, position }: Statement): void {
    this.stored.set(signer, Math.max(position, this.stored.get(signer) ?? 0));
    const everywhere = Math.min(...this.group.members.map((member) => this.stored.get(member) ?? 0));
    const entry = this.context.state.log.at(everywhere);
    if (entry) this.context.finalize(entry);
  }

  private countResult(slot: Slot, result: Statement): void {
    const results = [...slot.results.values()];
    if (results.some(({ digest }) => digest !== result.digest)) {
      this.detector.dispute([result, ...results]);
      this.context.effects.emit({ type: 'disputed' });
      this.context.suspicion.complain('results-differ');
    } else if (results.length === this.group.members.length) {
      // RESULTs come in order. A later receipt must not excuse a withheld one, whose clients would starve.
      if (slot === this.pipeline.oldest?.slot) this.onReceipt(toCertificate(results));
      else this.context.suspicion.complain('no-receipt');
    }
  }

  /** For t = 1: a long-running entry should not keep the primary from starting on it too. */
  private commitWhileApplying(slot: Slot): void {
    const { effects, roster, self } = this.context;
    const statement = slot.votes.get(self);
    if (roster.t === 1 && !this.isPrimary && statement)
      effects.send(this.fellows, { type: 'statement', statement });
  }
}
