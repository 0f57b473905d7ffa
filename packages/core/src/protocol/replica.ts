import type { Signer } from '../ports.ts';
import type { MessageOf, PeerMessage } from '../wire/messages.ts';
import type { Identity } from '../wire/records.ts';
import { makeReport, type Report } from '../wire/report.ts';
import { NONE, type Receipt, type Start, type Statement } from '../wire/statement.ts';
import type { Verifier } from '../wire/verifier.ts';
import { CatchUp } from './catch-up.ts';
import { Checkpoints } from './checkpoints.ts';
import { CommonCase } from './common-case.ts';
import { Context, type Time } from './context.ts';
import type { DurableState } from './durable-state.ts';
import type { Effect } from './effects.ts';
import { EntryRepair } from './entry-repair.ts';
import { ownSuccession, recordSuccessions } from './epoch-end.ts';
import { FaultDetector } from './fault-detection.ts';
import type { ReplicaIndex } from './groups.ts';
import type { Input, Stepper } from './inputs.ts';
import { Intake } from './intake.ts';
import { LazyReplication } from './lazy-replication.ts';
import { Reads } from './reads.ts';
import { Standing } from './standing.ts';
import { extendProof, shortestProof, type Complaint } from './suspicion.ts';
import { ViewChange } from './view-change.ts';

/** XPaxos for one replica. It is deterministic and does no I/O: inputs and time go in, effects come out. */
export class Protocol implements Stepper {
  readonly standing: Standing;
  private readonly context: Context;
  private readonly detector: FaultDetector;
  private readonly catchUp: CatchUp;
  private lazy: LazyReplication;
  private readonly checkpoints: Checkpoints;
  private readonly entryRepair: EntryRepair;
  private intake: Intake;
  private viewChange: ViewChange | undefined;
  private commonCase: CommonCase | undefined;
  private reads: Reads | undefined;
  /** This replica's report for the present view, until that view starts. */
  private report: Report | undefined;
  private isAnnounced = false;
  private isRemoved = false;

  /** `identity` is used only if `state` is empty. `verifier` is for the epoch of `state`, or a later one. */
  constructor(
    identity: Identity,
    signer: Signer,
    verifier: Verifier,
    state: DurableState,
    acceptsNewResults: boolean,
  ) {
    const context = (this.context = new Context(signer, verifier, state));
    this.detector = new FaultDetector(context, acceptsNewResults);
    this.checkpoints = new Checkpoints(context, this.detector);
    this.entryRepair = new EntryRepair(context);
    this.lazy = new LazyReplication(context);
    this.intake = new Intake(context);
    this.catchUp = new CatchUp(context, {
      adopted: (start) => this.adopted(start),
      receipted: (receipt) => this.receipted(receipt),
    });
    const { catchUp, checkpoints, detector } = this;
    this.standing = new Standing(context, { catchUp, checkpoints, detector });
    const hasRunInEpoch = state.identity && state.epoch === verifier.roster.epoch;
    if (!state.identity) context.effects.persist({ type: 'identity', identity });
    recordSuccessions(context, verifier);
    context.seat(verifier, undefined);
    // It has forgotten what it collected and signed in this view, and might sign something else.
    if (hasRunInEpoch && context.isMember) context.suspicion.complain('restarted');
  }

  /** The log may be applied up to here. */
  get final(): number {
    return this.context.final;
  }

  /** The running time at which a tick is wanted, besides the regular ones. */
  get wakeAt(): number {
    return this.context.wakeAt;
  }

  get isSettled(): boolean {
    return this.context.effects.isSettled;
  }

  get durableFaults(): Omit<MessageOf<'faults'>, 'type'> {
    const { evidence, pardons } = this.context.state.docket;
    return { evidence: evidence.filter((item) => !this.detector.unsynced.has(item)), pardons };
  }

  step(input: Input, time: Time): Effect[] {
    this.context.time = time;
    if (!this.isRemoved || input.type === 'synced') this.handle(input);
    this.settle();
    return this.context.effects.take();
  }

  private handle(input: Input): void {
    const { effects, suspicion, time } = this.context;
    switch (input.type) {
      case 'message':
        suspicion.heard(input.from, time.running);
        return this.receive(input.from, input.message);
      case 'link':
        suspicion.linkChanged(input.peer, input.up, time.running);
        return input.up ? this.greet(input.peer) : this.catchUp.fetcher.linkLost(input.peer);
      case 'epochs':
        return this.enterEpoch(this.context.verifier.follow(input.successions));
      case 'bundle':
        return this.intake.fromClient(input.bundle);
      case 'read':
        return this.reads?.fromClient(input.request);
      case 'evaluated':
        return this.reads?.evaluated(input.batch, input.digest);
      case 'pardon':
        return this.detector.grant(input.pardon);
      case 'synced':
        return effects.synced(input.records);
      case 'applied':
        this.detector.applied(input.applied);
        return this.commonCase?.applied(input.applied);
      case 'checkpoint-taken':
        return this.checkpoints.taken(input.manifest, this.standing.maySign && !this.detector.needsRepair);
      case 'loaded':
        this.checkpoints.loaded();
        return this.detector.loaded(input.manifest);
      case 'fetched':
        return this.checkpoints.fetched(input.digest, this.catchUp.fetcher.isStuck);
      case 'transfer-stalled':
        return this.checkpoints.stalled();
      case 'checkpoint-damaged':
        return this.checkpoints.damaged(input.blocksLoading);
      case 'entries-damaged':
        return this.entryRepair.add(input.entries);
      case 'disk-idle':
        // First, so that they need not wait for the next entry.
        this.reads?.flush();
        return this.commonCase?.flush();
      case 'tick':
        return this.tick();
      case 'noop-applied':
        return this.standing.noopApplied(input.position);
      case 'frame':
        return;
      case 'closing':
        this.standing.isClosing = true;
    }
  }

  private receive(from: ReplicaIndex, message: PeerMessage): void {
    const { roster, state, verifier } = this.context;
    switch (message.type) {
      case 'prepare':
        return this.commonCase?.receivePrepare(from, message);
      case 'statement':
        return this.receiveStatement(from, message.statement);
      case 'reads':
        return this.reads?.receiveBatch(from, message);
      case 'read-result':
        return this.reads?.receiveResult(from, message);
      case 'forward': {
        const { bundle, tip } = message;
        const isForMe = this.standing.role === 'primary' && roster.isMember(from, state.view);
        if (isForMe && verifier.bundle(bundle)) this.intake.fromFollower(from, bundle, tip);
        return;
      }
      case 'heartbeat':
        return this.receiveHeartbeat(from, message);
      case 'view': {
        const proof = extendProof(verifier, state.view, state.suspects, message.suspects);
        return proof && this.enter(proof);
      }
      case 'report':
        return this.viewChange?.receiveReport(from, message.report);
      case 'collected':
        return this.viewChange?.receiveCollected(from, message);
      case 'want-reports':
        return this.viewChange?.receiveWant(from, message);
      case 'start':
        return this.catchUp.receiveStart(message.start);
      case 'entries':
        // An active member makes its own receipts, one for each entry.
        if (this.commonCase && message.receipt?.view === state.view) return;
        if (this.entryRepair.isActive) this.entryRepair.receive(message.entries);
        return this.catchUp.receiveEntries(from, message);
      case 'checkpoint': {
        const { checkpoint, isNeeded } = message;
        const { position } = checkpoint.manifest;
        const wasAsked =
          this.catchUp.fetcher.hasAsked(from, position) || this.entryRepair.hasAsked(from, position);
        return this.checkpoints.receive(from, checkpoint, isNeeded && wasAsked, this.catchUp.fetcher.isStuck);
      }
      case 'fetch':
        return this.lazy.receiveFetch(from, message);
      case 'faults':
        return this.detector.receive(message);
    }
  }

  private receiveStatement(from: ReplicaIndex, statement: Statement): void {
    const { roster, state, verifier } = this.context;
    const isOfView = statement.view === state.view && roster.isMember(from, state.view);
    const isRelevant = statement.signer === from && (isOfView || statement.kind === 'CHECKPOINT');
    if (!isRelevant || !verifier.statement(statement)) return;
    if (statement.kind === 'CHECKPOINT') this.checkpoints.receiveVote(statement);
    else if (statement.kind === 'CONFIRM') this.viewChange?.receiveConfirm(statement);
    else this.commonCase?.receiveStatement(statement);
  }

  private receiveHeartbeat(from: ReplicaIndex, heartbeat: MessageOf<'heartbeat'>): void {
    const { effects, state, suspicion } = this.context;
    const { docket } = state;
    suspicion.declared(from, heartbeat.fit);
    if (heartbeat.view < state.view) effects.send([from], { type: 'view', suspects: state.suspects });
    this.lazy.receiveHeartbeat(from, heartbeat);
    this.checkpoints.inform(from, heartbeat.checkpointed);
    if (docket.summary !== '' && docket.summary !== heartbeat.faults) {
      effects.send([from], { type: 'faults', evidence: docket.evidence, pardons: docket.pardons });
    }
  }

  /** Whatever was sent on a broken link may be lost. */
  private greet(peer: ReplicaIndex): void {
    this.announce([peer]);
    this.viewChange?.resendTo(peer);
    this.standing.sendHeartbeat([peer]);
  }

  private announce(to: readonly ReplicaIndex[]): void {
    const { effects, roster, state } = this.context;
    if (state.suspects.length > 0) effects.send(to, { type: 'view', suspects: state.suspects });
    const members = to.filter((peer) => roster.isMember(peer, state.view));
    if (this.report && !this.standing.isRecovering)
      effects.send(members, { type: 'report', report: this.report });
  }

  private tick(): void {
    const { others, time } = this.context;
    this.context.wakeAt = Infinity;
    this.commonCase?.tick();
    this.reads?.tick();
    this.viewChange?.tick();
    this.context.suspicion.noticeSilence(time.running);
    // Founding has no timeout that would make up for a lost report.
    if (this.standing.tick() && !this.catchUp.isFounded) this.announce(others);
  }

  /** Takes every step that the last input made possible. */
  private settle(): void {
    for (;;) {
      const succession = this.isRemoved ? undefined : ownSuccession(this.context);
      if (succession) this.enterEpoch(this.context.verifier.follow([succession]));
      if (this.isRemoved) return;
      const { suspicion, state } = this.context;
      const { receipt } = state;
      this.checkpoints.advance();
      if (state.epoch > 0 && this.standing.maySign) this.checkpoints.renew();
      if (this.context.isMember) this.checkGroup();
      const { complaint } = suspicion;
      if (complaint) this.standDown();
      if (complaint && this.maySuspect()) this.suspect(complaint);
      else if (!this.isAnnounced) this.join();
      else {
        this.viewChange?.advance();
        this.catchUp.advance();
        if (!this.standing.review() && suspicion.complaint === complaint && state.receipt === receipt) break;
      }
    }
    this.lazy.advance();
    this.entryRepair.advance();
  }

  private checkGroup(): void {
    const { roster, self, state, suspicion } = this.context;
    if (!this.catchUp.isFounded && (this.viewChange?.awaitsFounders ?? true)) return;
    if (!this.standing.isFit) suspicion.complain(this.standing.isClosing ? 'closing' : 'unfit', self);
    const culprit = roster.group(state.view).members.find((member) => state.docket.isExcluded(member));
    if (culprit !== undefined) suspicion.complain('excluded', culprit);
    suspicion.checkLinks(state.view);
  }

  private maySuspect(): boolean {
    const { roster, suspicion } = this.context;
    if (this.standing.isRecovering) return false;
    // The only replica has no view to hand over to.
    return this.standing.isClosing ? roster.n > 1 : this.context.isDue(suspicion.pausedUntil);
  }

  private standDown(): void {
    this.viewChange = this.commonCase = this.reads = undefined;
    this.catchUp.viewLeft();
    this.lazy.viewLeft();
  }

  private suspect(complaint: Complaint): void {
    const { effects, roster, state } = this.context;
    effects.emit({ type: 'suspected', view: state.view, complaint });
    const suspect = this.context.sign('SUSPECT', state.view, { position: 0, head: NONE });
    this.enter(shortestProof([...state.suspects, suspect], roster.t));
  }

  private enter(suspects: readonly Statement[]): void {
    const { effects, state, suspicion, time } = this.context;
    effects.persist({ type: 'view', suspects });
    suspicion.entered(state.view, time.running);
    this.beginView();
  }

  private enterEpoch(verifier: Verifier): void {
    const { context } = this;
    const { effects, signer } = context;
    if (verifier === context.verifier) return;
    recordSuccessions(context, verifier);
    effects.emit({ type: 'epoch', verifier });
    this.isRemoved = verifier.roster.indexOf(signer.publicKey) === undefined;
    if (this.isRemoved) return effects.whenDurable(() => effects.emit({ type: 'removed' }));
    context.seat(verifier, context.suspicion);
    for (const part of [this.catchUp, this.checkpoints, this.detector]) part.epochBegan();
    this.lazy = new LazyReplication(context);
    this.beginView();
  }

  private beginView(): void {
    this.standDown();
    this.intake = new Intake(this.context);
    this.report = undefined;
    this.isAnnounced = false;
  }

  /** Announces the view and reports for it. Views that were skipped within one step cost neither. */
  private join(): void {
    const { crypto, others, self, state, suspicion } = this.context;
    this.isAnnounced = true;
    if (state.startView < state.view && this.standing.maySign) {
      const { start, certificate, tail } = state;
      const reported = { directory: state.identity!.directory, start, certificate, tail };
      this.report = makeReport(crypto, state.view, reported, (claim) => this.context.signClaim(claim));
    }
    this.announce(others);
    if (!this.report || !this.context.isMember || suspicion.complaint) return;
    this.viewChange = new ViewChange(this.context, { catchUp: this.catchUp, detector: this.detector });
    this.viewChange.receiveReport(self, this.report);
  }

  private adopted(start: Start): void {
    const { effects, others, state } = this.context;
    effects.whenDurableInEpoch(() => effects.emit({ type: 'started', view: start.view }));
    if (start.view !== state.view) return;
    this.report = undefined;
    if (!this.viewChange) return;
    if (state.log.length !== start.position)
      return this.context.suspicion.complain('unfit', this.context.self);
    this.standDown();
    // Sent first, so that no member gets a message of this view before its START.
    effects.send(others, { type: 'start', start });
    this.lazy.viewStarted(this.context.roster.group(start.view));
    this.reads = new Reads(this.context, start);
    this.commonCase = new CommonCase(this.context, start, {
      intake: this.intake,
      detector: this.detector,
      onReceipt: (receipt) => this.catchUp.acceptReceipt(receipt),
    });
  }

  private receipted(receipt: Receipt): void {
    const { effects, state, suspicion } = this.context;
    if (receipt.view === state.view) suspicion.progressed(receipt.view);
    this.commonCase?.receipted(receipt);
    this.detector.receipted(receipt);
    effects.emit({ type: 'receipt', receipt });
  }
}
