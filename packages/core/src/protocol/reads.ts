import type { Hash, PublicKey } from '../ports.ts';
import { totalWeight } from '../wire/entry.ts';
import { ENTRY_WEIGHT, MAX_BUNDLES_PER_ENTRY } from '../wire/limits.ts';
import type { MessageOf } from '../wire/messages.ts';
import type { ReadRequest } from '../wire/read.ts';
import { samePoint, toCertificate, type Point, type Receipt } from '../wire/statement.ts';
import type { Start, Statement } from '../wire/statement.ts';
import type { Context } from './context.ts';
import { FairQueue } from './fair-queue.ts';
import type { Group, ReplicaIndex } from './groups.ts';

/** With this many under way, reads gather for the next. */
const MAX_BATCHES = 4;
const BATCH_TARGET_WEIGHT = 2 ** 20;

/** Reads that every member answers at one point of the log and with one time. */
export interface ReadBatch extends Point {
  readonly view: number;
  readonly serial: number;
  readonly time: number;
  readonly requests: readonly ReadRequest[];
}

interface Ballot {
  readonly batch: ReadBatch;
  readonly statements: Map<ReplicaIndex, Statement>;
  deadline: number;
}

/**
 * One member's part in the reads of one started view. They write nothing. Members sign for a reader's fresh nonce
 * while they are still in the view, and outside anarchy no later view starts before a benign one of them has left.
 */
export class Reads {
  private readonly context: Context;
  private readonly start: Start;
  private readonly group: Group;
  private readonly waiting: FairQueue<PublicKey, ReadRequest>;
  /** The primary's batches that lack a statement, by serial. */
  private readonly ballots = new Map<number, Ballot>();
  private readonly unevaluated = new Set<ReadBatch>();
  private serial = 0;

  constructor(context: Context, start: Start) {
    this.context = context;
    this.start = start;
    this.group = context.roster.group(start.view);
    this.waiting = new FairQueue(context.roster.cluster.windowBytes);
  }

  /** For the primary, and a request that is admissible. */
  fromClient(request: ReadRequest): void {
    if (this.waiting.add(request.contents.key, request)) return;
    this.context.effects.emit({ type: 'refused', request: request.digest });
  }

  flush(): void {
    const isDue = this.waiting.peek() && this.ballots.size < MAX_BATCHES && !this.mayBeSuperseded;
    const requests = isDue ? this.takeRequests() : [];
    if (requests.length === 0) return;
    const { effects, state, time } = this.context;
    const { view } = this.start;
    const { position, head, time: parentTime } = state.tip;
    const fields = { view, serial: this.serial++, position, time: Math.max(time.wall, parentTime) };
    const batch = { ...fields, head, requests };
    this.ballots.set(batch.serial, { batch, statements: new Map(), deadline: Infinity });
    // Not at once: it must follow the PREPARE of its position.
    effects.send(this.context.fellows(view), { type: 'reads', ...fields, requests });
    this.evaluate(batch);
  }

  /** A batch that breaks a rule is ignored. Its readers then go through the log, where a liar is found out. */
  receiveBatch(from: ReplicaIndex, message: MessageOf<'reads'>): void {
    const { roster, state, verifier } = this.context;
    const { view, position, time, requests } = message;
    if (from !== this.group.primary || view !== this.start.view || this.mayBeSuperseded) return;
    // An earlier position could hide a write that was acknowledged. Before NEW-VIEW the log may not be final.
    if (position !== state.tip.position || position <= this.start.position) return;
    if (!this.context.isTimely(time, state.tip.time) || this.unevaluated.size >= 2 * MAX_BATCHES) return;
    if (totalWeight(requests) > roster.cluster.windowBytes) return;
    if (requests.every((request) => verifier.isAdmissible(request))) {
      this.evaluate({ view, serial: message.serial, position, head: state.tip.head, time, requests });
    }
  }

  evaluated(batch: ReadBatch, digest: Hash): void {
    const { effects, self, suspicion, time } = this.context;
    if (!this.unevaluated.delete(batch) || suspicion.complaint) return;
    const { serial } = batch;
    const statement = this.context.sign('READ', batch.view, batch, digest);
    const { primary } = this.group;
    if (primary !== self) return effects.sendAtOnce([primary], { type: 'read-result', serial, statement });
    this.ballots.get(serial)!.deadline = time.running + suspicion.timeout;
    this.count(serial, statement);
  }

  receiveResult(from: ReplicaIndex, { serial, statement }: MessageOf<'read-result'>): void {
    const isOfMember = statement.signer === from && this.group.followers.includes(from);
    const isFitting = statement.kind === 'READ' && statement.view === this.start.view;
    if (isOfMember && isFitting && this.ballots.has(serial) && this.context.verifier.statement(statement)) {
      this.count(serial, statement);
    }
  }

  tick(): void {
    for (const ballot of this.ballots.values()) {
      if (this.context.time.running > ballot.deadline) this.close(ballot, undefined);
    }
  }

  /** Once it has voted for a change, the next epoch may be taking writes without its knowledge. */
  private get mayBeSuperseded(): boolean {
    return this.context.changeAt(this.context.state.tip) !== undefined;
  }

  private takeRequests(): ReadRequest[] {
    const requests: ReadRequest[] = [];
    // All open batches share one window, since an entry may have to wait behind them on the link.
    let room = this.context.roster.cluster.windowBytes - ENTRY_WEIGHT;
    for (const { batch } of this.ballots.values()) room -= totalWeight(batch.requests);
    const enough = room - BATCH_TARGET_WEIGHT;
    for (let next; (next = this.waiting.peek()) && next.weight <= room; room -= next.weight) {
      if (room <= enough || requests.length === MAX_BUNDLES_PER_ENTRY) break;
      requests.push(next);
      this.waiting.shift();
    }
    return requests;
  }

  private evaluate(batch: ReadBatch): void {
    this.unevaluated.add(batch);
    this.context.effects.emit({ type: 'evaluate', batch });
  }

  private count(serial: number, statement: Statement): void {
    const ballot = this.ballots.get(serial)!;
    ballot.statements.set(statement.signer, statement);
    if (ballot.statements.size < this.group.members.length) return;
    const statements = [...ballot.statements.values()];
    const isAgreed = statements.every(
      (one) => samePoint(one, ballot.batch) && one.digest === statement.digest,
    );
    this.close(ballot, isAgreed ? toCertificate(statements) : undefined);
  }

  private close({ batch }: Ballot, receipt: Receipt | undefined): void {
    this.ballots.delete(batch.serial);
    this.context.effects.emit({ type: 'read-closed', batch, receipt });
  }
}
