import { Checkpoints, LazyReplication } from '@xpaxos/core/internal';
import type { Effect, Input, PeerMessage, ReplicaIndex, RuntimeOptions } from '@xpaxos/core/internal';
import type { StateJudge, Stepper, Time } from '@xpaxos/core/internal';
import type { Message } from './messages.ts';
import type { Seat } from './seat.ts';

function ignore(): void {
  // The baselines detect no faults.
}

/** What the baselines do alike: checkpoints, catching up, beats and timeouts. A subclass orders the entries. */
export abstract class BaselineReplica implements Stepper {
  readonly durableFaults = { evidence: [], pardons: [] };
  readonly standing: Stepper['standing'];
  protected readonly seat: Seat;
  protected readonly lazy: LazyReplication;
  private readonly checkpoints: Checkpoints;
  private readonly judge: StateJudge = {
    needsRepair: false,
    hasDiverged: false,
    lastApplied: 0,
    diverged: ignore,
    stateDropped: ignore,
    holdAgainstCheckpoint: ignore,
  };
  private beatAt = 0;
  private idleAt = 0;

  /** How many must say that something is decided for it to be believed. */
  protected abstract readonly witnesses: number;

  constructor(seat: Seat, { identity }: RuntimeOptions) {
    const { context, state } = (this.seat = seat);
    this.lazy = new LazyReplication(context);
    const checkpoints = (this.checkpoints = new Checkpoints(context, this.judge));
    this.standing = {
      isFit: true,
      isRecovering: false,
      hasDiverged: false,
      get isAwaitingState() {
        return checkpoints.isAwaitingState;
      },
      get role() {
        return seat.isLeader ? 'primary' : 'follower';
      },
    };
    if (!state.identity) context.effects.persist({ type: 'identity', identity });
  }

  get final(): number {
    return this.seat.context.final;
  }

  get wakeAt(): number {
    return this.seat.context.wakeAt;
  }

  get isSettled(): boolean {
    return this.seat.context.effects.isSettled;
  }

  step(input: Input, time: Time): Effect[] {
    const { seat } = this;
    seat.context.time = time;
    this.handle(input);
    if (seat.state.needsRestating) seat.save({});
    this.advance();
    if (!seat.isFetchingStart) seat.learner.advance();
    this.lazy.advance();
    return seat.context.effects.take();
  }

  protected abstract receive(from: ReplicaIndex, message: Message): void;
  /** Takes the steps that the last input made possible. */
  protected abstract advance(): void;
  /** The disk is idle and the input is read: the moment to propose or vote, on all that has gathered. */
  protected abstract flush(): void;

  /** Whether it waits for the view to start or for an entry to be decided. */
  protected get isWaiting(): boolean {
    const { isStarted, state } = this.seat;
    return !isStarted || state.log.length > state.decided.position;
  }

  protected get isTroubled(): boolean {
    const { context, intake, leader, learner, movedAt } = this.seat;
    const { suspicion, time } = context;
    const advancedAt = Math.max(movedAt, learner.advancedAt);
    if (!suspicion.isConnected(leader) || intake.isCensored(this.isWaiting ? undefined : advancedAt))
      return true;
    return this.isWaiting && time.running - Math.max(advancedAt, this.idleAt) > suspicion.timeout;
  }

  /** Acts on what it and its peers think of the view. */
  protected review(): void {
    const { context, pacemaker, state } = this.seat;
    const { wish } = pacemaker;
    const view = pacemaker.review(this.isTroubled);
    if (view > state.view) this.enter(view);
    else if (pacemaker.wish !== wish) this.beat(context.others);
  }

  protected enter(view: number): void {
    this.seat.enter(view);
    this.lazy.viewLeft();
    this.review();
    this.beat(this.seat.context.others);
  }

  protected receiveEntries(from: ReplicaIndex, { entries }: Extract<PeerMessage, { type: 'entries' }>): void {
    this.seat.learner.fetcher.receive(from, entries);
  }

  private handle(input: Input): void {
    const { context, intake, isLeader, leader } = this.seat;
    switch (input.type) {
      case 'frame':
        return this.receiveFrame(input.from, input.frame);
      case 'message':
        return this.receiveShared(input.from, input.message);
      case 'link':
        return this.linkChanged(input.peer, input.up);
      case 'bundle':
        return intake.fromClient(input.bundle);
      case 'synced':
        return context.effects.synced(input.records);
      case 'applied':
        return this.applied(input.applied.position);
      case 'disk-idle':
        if (!isLeader) intake.forwardTo(leader);
        return this.flush();
      case 'tick':
        return this.tick();
      case 'checkpoint-taken':
        return this.checkpoints.taken(input.manifest, true);
      case 'loaded':
        this.judge.lastApplied = input.manifest.position;
        return this.checkpoints.loaded();
      case 'fetched':
        return this.checkpoints.fetched(input.digest);
      case 'checkpoint-damaged':
        return this.checkpoints.damaged(input.blocksLoading);
      case 'transfer-stalled':
        return this.checkpoints.stalled();
      default:
    }
  }

  private receiveFrame(from: ReplicaIndex, frame: Uint8Array): void {
    const { context, envelopes, pacemaker } = this.seat;
    const message = envelopes.open(context.roster.cluster.replicas[from]!.publicKey, frame);
    if (!message) return;
    context.suspicion.heard(from, context.time.running);
    if (message.type !== 'beat') return this.receive(from, message);
    pacemaker.heard(from, message);
    this.checkpoints.inform(from, message.checkpointed);
    this.receive(from, message);
    this.review();
  }

  /** The runtime's own messages, which carry their proof with them or need none. */
  private receiveShared(from: ReplicaIndex, message: PeerMessage): void {
    const { context, intake, isLeader, learner } = this.seat;
    const { verifier } = context;
    switch (message.type) {
      case 'forward':
        if (isLeader && verifier.bundle(message.bundle))
          intake.fromFollower(from, message.bundle, message.tip);
        return;
      case 'fetch':
        return this.lazy.receiveFetch(from, message);
      case 'entries':
        return this.receiveEntries(from, message);
      case 'statement': {
        const { statement } = message;
        const isVote = statement.kind === 'CHECKPOINT' && statement.signer === from;
        if (isVote && verifier.statement(statement)) this.checkpoints.receiveVote(statement);
        return;
      }
      case 'checkpoint': {
        const { checkpoint, isNeeded } = message;
        const wasAsked = learner.fetcher.hasAsked(from, checkpoint.manifest.position);
        return this.checkpoints.receive(from, checkpoint, isNeeded && wasAsked);
      }
      default:
    }
  }

  private linkChanged(peer: ReplicaIndex, isUp: boolean): void {
    const { context, learner } = this.seat;
    context.suspicion.linkChanged(peer, isUp, context.time.running);
    if (isUp) this.beat([peer]);
    else learner.fetcher.linkLost(peer);
    this.review();
  }

  private applied(position: number): void {
    const { context, intake, pipeline, state } = this.seat;
    const entry = state.log.at(position)?.cached;
    if (entry) intake.ordered(entry);
    pipeline.retireThrough(position, context.time.running);
    this.judge.lastApplied = position;
  }

  private tick(): void {
    const { context, learner, pacemaker } = this.seat;
    const { running } = context.time;
    context.wakeAt = Infinity;
    context.suspicion.noticeSilence(running);
    if (!pacemaker.isFounded) this.seat.movedAt = running;
    if (!this.isWaiting) this.idleAt = running;
    this.review();
    if (running < this.beatAt) return;
    this.beatAt = running + context.roster.cluster.deltaMs;
    learner.listen(pacemaker.beats, this.witnesses);
    this.beat(context.others);
  }

  /** It waits for the disk, so that a replica whose disk hangs falls silent. */
  private beat(to: readonly ReplicaIndex[]): void {
    const { learner, pacemaker, state } = this.seat;
    const { view, startView, checkpoint } = state;
    const progress = { decided: learner.landmarks, checkpointed: checkpoint?.manifest.position ?? 0 };
    this.seat.post(to, { type: 'beat', view, startView, wish: pacemaker.wish, ...progress });
  }
}
