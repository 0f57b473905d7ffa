import type { Hash } from '../ports.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import { MAX_RESULT_STEPS, type Evidence, type Pardon } from '../wire/evidence.ts';
import type { MessageOf } from '../wire/messages.ts';
import { baseOf, type Report } from '../wire/report.ts';
import {
  epochOf,
  NONE,
  type Certificate,
  type Point,
  type Receipt,
  type Statement,
} from '../wire/statement.ts';
import { answersFor, conflict, dissents, omits, proves } from './check-evidence.ts';
import type { Context } from './context.ts';
import { dateOf } from './docket.ts';
import type { ReplicaIndex } from './groups.ts';

/** What applying one entry gave. */
export interface Applied extends Point {
  /** The running hash of results before and after it, and the Merkle root that joins them. */
  readonly previous: Hash;
  readonly digest: Hash;
  readonly root: Hash;
  readonly ms: number;
}

const KEPT_HEADERS = 4;

function statementsIn({ start, certificate, tail }: Report): Statement[] {
  return [
    ...(start?.statements ?? []),
    ...(certificate?.statements ?? []),
    ...tail.map(({ prepare }) => prepare),
  ];
}

/** Turns what this replica sees into evidence, and keeps and spreads it. */
export class FaultDetector {
  /** Its state is wrong, and has not been replaced since that was found. */
  needsRepair = false;
  lastApplied = 0;
  /** Evidence may quote this replica's own statements, so it too stays in until it is on disk. */
  readonly unsynced = new Set<Evidence>();
  private readonly context: Context;
  /** The latest entries applied, as a ring indexed by position. */
  private history: Applied[] = [];
  /** Where its own results or checkpoint were shown wrong, until it matches a receipt at or beyond that. */
  private divergedAt: number | undefined;
  /** Receipts up to this date are not compared with. */
  private readonly waivedUntil: number;
  /** Of each replica's latest reports: a liar could otherwise end the view before the certificate turns up. */
  private readonly headers = new Map<ReplicaIndex, Statement[]>();
  /** RESULTs that disagreed. The next receipt tells which were wrong. */
  private readonly disputed = new Map<ReplicaIndex, Statement>();
  /** The receipt to compare with once its entry is applied. */
  private unaudited: Receipt | undefined;

  constructor(context: Context, acceptsNewResults: boolean) {
    this.waivedUntil = acceptsNewResults ? dateOf(context.state) : 0;
    this.context = context;
    this.unaudited = context.state.receipt;
  }

  get hasDiverged(): boolean {
    return this.divergedAt !== undefined;
  }

  diverged(position: number): void {
    if (this.needsRepair) return;
    this.needsRepair = true;
    this.divergedAt = position;
    this.context.effects.emit({ type: 'diverged', position });
  }

  epochBegan(): void {
    this.headers.clear();
    this.disputed.clear();
  }

  stateDropped(): void {
    this.needsRepair = false;
    this.history = [];
    this.lastApplied = 0;
    this.unaudited = this.context.state.receipt;
  }

  holdAgainstCheckpoint(signed: Statement, votes: Receipt): void {
    if (dissents(signed, votes)) this.file({ type: 'wrong-checkpoint', signed, votes });
  }

  compare(signed: Statement, other: Statement | undefined): void {
    if (other && conflict(signed, other)) this.file({ type: 'equivocation', signed, other });
  }

  /** Holds a new report against those already seen for its view, and those against it. */
  examine(report: Report, seen: readonly Report[]): void {
    const statements = statementsIn(report);
    for (const other of seen) {
      for (const theirs of statementsIn(other)) for (const ours of statements) this.compare(ours, theirs);
      if (other.certificate) this.holdAgainst(report, other.certificate);
      if (report.certificate) this.holdAgainst(other, report.certificate);
    }
    const { receipt } = this.context.state;
    if (receipt) this.holdAgainst(report, receipt);
    const { header, certificate } = report;
    for (const signed of [...this.headers.values()].flat()) {
      if (certificate && answersFor(signed, certificate) && omits(signed, certificate)) {
        this.file({ type: 'omission', signed, certificate });
      }
    }
    this.headers.set(
      header.signer,
      [header, ...(this.headers.get(header.signer) ?? [])].slice(0, KEPT_HEADERS),
    );
  }

  dispute(results: readonly Statement[]): void {
    for (const result of results) this.disputed.set(result.signer, result);
  }

  applied(applied: Applied): void {
    this.history[applied.position % MAX_RESULT_STEPS] = applied;
    this.lastApplied = applied.position;
    this.audit();
  }

  recall(position: number): Applied | undefined {
    const applied = this.history[position % MAX_RESULT_STEPS];
    return applied?.position === position ? applied : undefined;
  }

  /** A checkpoint gives the running hash at its position, but not the link that led there. */
  loaded({ position, head, results }: Manifest): void {
    this.applied({ position, head, previous: NONE, digest: results, root: NONE, ms: 0 });
  }

  receipted(receipt: Receipt): void {
    this.unaudited ??= receipt;
    this.audit();
  }

  receive({ evidence, pardons }: MessageOf<'faults'>): void {
    for (const pardon of pardons) this.grant(pardon);
    for (const item of evidence) this.file(item);
  }

  grant(pardon: Pardon): void {
    const { effects, others, state, verifier } = this.context;
    if (!state.docket.isNewPardon(pardon) || !verifier.pardon(pardon)) return;
    effects.persist({ type: 'pardon', pardon });
    effects.send(others, { type: 'faults', evidence: [], pardons: [pardon] });
  }

  private file(evidence: Evidence): void {
    const { effects, others, state, verifier } = this.context;
    // Evidence dated in a view to come would outlast any pardon.
    if (dateOf(evidence.signed) > dateOf(state) || !state.docket.isNewEvidence(evidence)) return;
    if (!proves(verifier, evidence)) return;
    effects.persist({ type: 'evidence', evidence });
    effects.send(others, { type: 'faults', evidence: [evidence], pardons: [] });
    this.unsynced.add(evidence);
    effects.whenDurable(() => {
      this.unsynced.delete(evidence);
      effects.emit({ type: 'fault', evidence });
    });
  }

  private holdAgainst(report: Report, certificate: Certificate): void {
    const signed = report.header;
    if (!answersFor(signed, certificate)) return;
    if (omits(signed, certificate)) return this.file({ type: 'omission', signed, certificate });
    const entries = report.tail.map(({ entry }) => entry);
    const reported = [baseOf(report), ...entries].find(({ position }) => position === certificate.position);
    if (!reported || reported.head === certificate.head) return;
    const links = entries
      .filter(({ position }) => position > certificate.position)
      .map(({ time, content }) => ({ time, content }));
    this.file({ type: 'contradiction', signed, certificate, head: reported.head, links });
  }

  private audit(): void {
    const { state } = this.context;
    while (!this.needsRepair && this.unaudited && this.unaudited.position <= this.lastApplied) {
      const receipt = this.unaudited;
      this.unaudited = state.receipted > receipt.position ? state.receipt : undefined;
      const own = this.recall(receipt.position);
      if (own?.digest === receipt.digest) this.settleDisputes(receipt);
      else if (own && dateOf(receipt.statements[0]!) > this.waivedUntil) return this.confess(own, receipt);
      if (own) this.passed(receipt);
    }
  }

  private passed(receipt: Receipt): void {
    if (this.divergedAt === undefined || receipt.position < this.divergedAt) return;
    this.divergedAt = undefined;
    this.context.effects.emit({ type: 'repaired' });
  }

  /** A passive replica signs no RESULT otherwise, and nobody else could know that its state is wrong. */
  private confess(own: Applied, receipt: Receipt): void {
    this.diverged(own.position);
    if (!this.context.isVoter || epochOf(receipt) !== this.context.roster.epoch) return;
    const signed = this.context.sign('RESULT', receipt.view, own, own.digest);
    this.file({ type: 'wrong-result', signed, receipt, previous: undefined, steps: [] });
  }

  private settleDisputes(receipt: Receipt): void {
    for (const signed of this.disputed.values()) {
      if (signed.position > receipt.position) continue;
      this.disputed.delete(signed.signer);
      const right = this.recall(signed.position);
      if (right?.head !== signed.head || right.root === NONE || right.digest === signed.digest) continue;
      const steps = Array.from({ length: receipt.position - signed.position + 1 }, (_, offset) => {
        const { head, root } = this.recall(signed.position + offset)!;
        return { head, root };
      });
      this.file({ type: 'wrong-result', signed, receipt, previous: right.previous, steps });
    }
  }
}
