import type { Checkpoint, Manifest } from '../wire/checkpoint.ts';
import { epochOf, samePoint, toCertificate, type Statement } from '../wire/statement.ts';
import type { Verified } from '../wire/verifier.ts';
import type { Context } from './context.ts';
import type { FaultDetector } from './fault-detection.ts';
import type { ReplicaIndex } from './groups.ts';
import type { Floor } from './log.ts';

/** Replicas finish a checkpoint at different times, so a few are open at once. */
const OPEN_CHECKPOINTS = 3;

/** Judges whether this replica's state is sound. */
export type StateJudge = Pick<
  FaultDetector,
  'needsRepair' | 'hasDiverged' | 'lastApplied' | 'diverged' | 'stateDropped' | 'holdAgainstCheckpoint'
>;

interface Transfer {
  readonly checkpoint: Checkpoint;
  /** Whether the machine's state is to be replaced by it, or only damaged chunks mended. */
  readonly replacesState: boolean;
  /** It is not trusted, so it is not `known` until it is installed, and gives way to any that is. */
  readonly isLastResort: boolean;
}

function positionOf(checkpoint: Checkpoint | undefined): number {
  return checkpoint?.manifest.position ?? 0;
}

/** Agrees on checkpoints, lets go of the log behind them, and decides when to take state from the peers. */
export class Checkpoints {
  private readonly context: Context;
  private readonly detector: StateJudge;
  /** This replica's own, which are on its disk and not yet stable. */
  private own: Manifest[] = [];
  private readonly votes = new Map<ReplicaIndex, Statement[]>();
  /** The latest stable one heard of. */
  private known: Checkpoint | undefined;
  private readonly offers = new Map<ReplicaIndex, Checkpoint>();
  private stalls = 0;
  /** Those that a restart might load: the last that is surely on disk, and those being written. */
  private loadable: Checkpoint[];
  private loadingSince: number | undefined;
  /** Loading or applying has come to a chunk that is damaged. */
  private isBlocked = false;
  private transfer: Transfer | undefined;
  /** Faulty code diverges again, so each checkpoint is tried only once. */
  private repairedFrom = -1;

  constructor(context: Context, detector: StateJudge) {
    this.context = context;
    this.detector = detector;
    this.known = context.state.checkpoint;
    this.loadable = this.known ? [this.known] : [];
    this.loadingSince = this.known && 0;
  }

  /** A short load is waited for. During a long one, groups with this replica are better skipped. */
  get isAwaitingState(): boolean {
    const { roster, time } = this.context;
    return (
      this.transfer?.replacesState === true ||
      time.running - (this.loadingSince ?? Infinity) > roster.cluster.deltaMs
    );
  }

  /** Votes of two epochs do not count together. A checkpoint that this leaves unstable gives way to the next. */
  epochBegan(): void {
    this.votes.clear();
    this.offers.clear();
  }

  loaded(): void {
    this.loadingSince = undefined;
  }

  /** For a checkpoint that this replica has written. One that may not vote can still use the others' votes. */
  taken(manifest: Manifest, mayVote: boolean): void {
    const { effects, state } = this.context;
    if (manifest.position <= positionOf(state.checkpoint)) return;
    const earlier = this.own.filter(({ position }) => position < manifest.position);
    this.own = [...earlier, manifest].slice(-OPEN_CHECKPOINTS);
    if (mayVote) this.vote(manifest);
    this.review();
    this.collectChunks();
    if (this.own.length < OPEN_CHECKPOINTS) return;
    // So far behind, it finds no votes for its own checkpoints any more, and its log would only grow.
    if (this.known && positionOf(this.known) > manifest.position) this.fetch(this.known, true);
    else effects.emit({ type: 'unstable', position: this.own[0]!.position });
  }

  /** The voters of each epoch sign the stable checkpoint again, since a replica that needs it trusts only them. */
  renew(): void {
    const { outdated } = this;
    if (outdated && !this.votes.get(this.context.self)?.some((vote) => vote.position >= outdated.position))
      this.vote(outdated);
  }

  receiveVote(vote: Verified<Statement>): void {
    const { effects, roster, state } = this.context;
    const { checkpoint } = state;
    const isRenewed = checkpoint && !this.outdated && vote.position < (roster.base?.position ?? 0);
    if (isRenewed && vote.position === checkpoint.manifest.position)
      return effects.send([vote.signer], { type: 'checkpoint', checkpoint, isNeeded: false });
    const others = (this.votes.get(vote.signer) ?? []).filter(({ position }) => position !== vote.position);
    this.votes.set(vote.signer, [...others, vote].slice(-OPEN_CHECKPOINTS));
    this.review();
  }

  /**
   * For the checkpoint that a peer says it holds. `isNeeded` if it no longer has the entries before it, and
   * `isStuck` if no peer has had them for long.
   */
  receive(from: ReplicaIndex, checkpoint: Checkpoint, isNeeded: boolean, isStuck = false): void {
    const { state, verifier } = this.context;
    const { position } = checkpoint.manifest;
    const isRenewed = this.isRenewal(checkpoint);
    if ((position <= positionOf(state.checkpoint) && !isRenewed) || !verifier.checkpoint(checkpoint)) return;
    if (isRenewed) return this.stabilize(checkpoint);
    if (!this.isTrusted(checkpoint)) {
      this.offers.delete(from);
      // Beside a liar every correct voter is in reach, and would have offered the log or something better by now.
      if (isNeeded && isStuck && this.context.isVoter) this.resortTo(checkpoint);
      return;
    }
    this.offers.set(from, checkpoint);
    const isLatest = position > positionOf(this.known);
    if (isLatest) {
      this.known = checkpoint;
      this.review();
    }
    // Peers keep only their latest, so a transfer follows it. Chunks that the two share are not fetched again.
    const isWanted =
      this.transfer?.replacesState && !this.transfer.isLastResort
        ? isLatest
        : (isNeeded || this.transfer?.isLastResort) && position > this.detector.lastApplied;
    if (isWanted && position > positionOf(state.checkpoint)) this.fetch(checkpoint, true);
  }

  /** A checkpoint can be stable and yet held only by a dead or lying peer, so each peer's own gets a turn. */
  stalled(): void {
    const { others, state, suspicion } = this.context;
    const peer = others[this.stalls++ % others.length]!;
    if (!this.transfer?.replacesState || !suspicion.isConnected(peer)) return;
    const offered = this.offers.get(peer);
    if (offered && positionOf(offered) > positionOf(state.checkpoint)) return this.fetch(offered, true);
    // That peer still has the log.
    this.turnToLog();
  }

  /** Sends what a peer lacks, by what its heartbeat says. */
  inform(peer: ReplicaIndex, checkpointed: number): void {
    const { effects, self, state } = this.context;
    const { checkpoint } = state;
    if (checkpoint && checkpointed < positionOf(checkpoint)) {
      effects.send([peer], { type: 'checkpoint', checkpoint, isNeeded: false });
    }
    const statement = this.votes.get(self)?.at(-1);
    if (statement && (this.outdated ?? statement.position > Math.max(checkpointed, positionOf(checkpoint)))) {
      effects.send([peer], { type: 'statement', statement });
    }
  }

  damaged(blocksLoading: boolean): void {
    this.isBlocked ||= blocksLoading;
    const checkpoint = blocksLoading ? this.known : this.context.state.checkpoint;
    if (checkpoint && (blocksLoading || !this.transfer)) this.fetch(checkpoint, blocksLoading);
  }

  /** Every chunk of the wanted checkpoint is on disk. `isStuck` as for `receive`. */
  fetched(digest: string, isStuck = false): void {
    const { effects, state, suspicion } = this.context;
    const { transfer } = this;
    if (transfer?.checkpoint.manifest.digest !== digest) return;
    if (transfer.isLastResort && !isStuck) return this.turnToLog();
    this.transfer = undefined;
    if (!transfer.replacesState) return;
    const { manifest } = transfer.checkpoint;
    if (manifest.position > positionOf(state.checkpoint)) {
      if (
        manifest.position <= Math.max(this.context.final, state.receipted) &&
        !state.log.includes(manifest)
      ) {
        return effects.emit({ type: 'anarchy', position: manifest.position });
      }
      if (manifest.position > positionOf(this.known)) this.known = transfer.checkpoint;
      this.adopt(transfer.checkpoint, manifest);
      this.context.finalize(manifest);
    }
    // Its log and state may have jumped, so it cannot go on with a view that it is active in.
    if (this.context.isMember) suspicion.complain('unfit', this.context.self);
    this.load(state.checkpoint?.manifest);
  }

  /** A replica whose state has gone wrong starts again from the latest stable checkpoint, or from nothing. */
  advance(): void {
    const { state } = this.context;
    if (!this.detector.hasDiverged) this.repairedFrom = -1;
    if (!this.detector.needsRepair || this.repairedFrom >= positionOf(this.known)) return;
    this.repairedFrom = positionOf(this.known);
    if (this.known && this.repairedFrom > positionOf(state.checkpoint)) this.fetch(this.known, true);
    else this.load(state.checkpoint?.manifest);
  }

  /** The stable checkpoint, if its votes are of an earlier epoch. */
  private get outdated(): Manifest | undefined {
    const { checkpoint, epoch } = this.context.state;
    return checkpoint && epochOf(checkpoint.votes) < epoch ? checkpoint.manifest : undefined;
  }

  /** A better one goes first for as long as it is offered, since nothing tells a slow peer from a liar. */
  private resortTo(checkpoint: Checkpoint): void {
    const { state, suspicion } = this.context;
    const reached = Math.max(positionOf(state.checkpoint), this.detector.lastApplied);
    const coming = this.transfer?.replacesState ? positionOf(this.transfer.checkpoint) : 0;
    const better = [...this.offers].find(
      ([peer, offer]) => positionOf(offer) > reached && suspicion.isConnected(peer),
    );
    if (better) {
      if (coming === 0) this.fetch(better[1], true);
    } else if (positionOf(checkpoint) > Math.max(reached, coming)) {
      this.fetch(checkpoint, true, true);
    }
  }

  private isTrusted({ manifest: { digest }, votes }: Checkpoint): boolean {
    const recent = [...this.votes.values()].flat().filter((vote) => vote.digest === digest);
    return (
      [...this.own, this.known?.manifest].some((manifest) => manifest?.digest === digest) ||
      this.context.verifier.areEnoughSeated([...votes.statements, ...recent])
    );
  }

  private isRenewal({ manifest, votes }: Checkpoint): boolean {
    return manifest.digest === this.outdated?.digest && epochOf(votes) === this.context.state.epoch;
  }

  private vote(manifest: Manifest): void {
    const { effects, others, state } = this.context;
    // Its view only dates the statement, for pardons. Votes of different views count together.
    const statement = this.context.sign('CHECKPOINT', state.view, manifest, manifest.digest);
    effects.send(others, { type: 'statement', statement });
    this.receiveVote(statement);
  }

  private load(manifest: Manifest | undefined): void {
    const { effects } = this.context;
    this.own = [];
    this.isBlocked = false;
    this.loadingSince = manifest && this.context.time.running;
    this.detector.stateDropped();
    effects.emit({ type: 'load', manifest });
  }

  private fetch(checkpoint: Checkpoint, replacesState: boolean, isLastResort = false): void {
    const isUnderWay = this.transfer?.checkpoint.manifest.digest === checkpoint.manifest.digest;
    this.transfer = { checkpoint, replacesState, isLastResort };
    if (isUnderWay) return;
    this.context.effects.emit({ type: 'transfer', manifest: checkpoint.manifest });
    this.collectChunks();
  }

  /** A sound state keeps what it has replayed of the log, or it might never get through. */
  private turnToLog(): void {
    const { checkpoint } = this.context.state;
    const lacksState = this.detector.needsRepair || this.isBlocked;
    if (lacksState && checkpoint) return this.fetch(checkpoint, true);
    this.endTransfer();
    if (lacksState) this.load(undefined);
  }

  private endTransfer(): void {
    this.transfer = undefined;
    this.context.effects.emit({ type: 'transfer', manifest: undefined });
  }

  private review(): void {
    const { roster } = this.context;
    const votes = [...this.votes.values()].flat();
    for (const manifest of [this.outdated ?? [], this.own].flat()) {
      const matching = votes.filter((vote) => samePoint(vote, manifest) && vote.digest === manifest.digest);
      if (matching.length <= roster.t) continue;
      const checkpoint = { manifest, votes: toCertificate(matching.slice(0, roster.t + 1)) };
      if (manifest.position > positionOf(this.known)) this.known = checkpoint;
      this.stabilize(checkpoint);
    }
    const { known } = this;
    if (!known) return;
    for (const vote of votes) this.detector.holdAgainstCheckpoint(vote, known.votes);
    const own = this.own.find(({ position }) => position === positionOf(known));
    if (own?.digest === known.manifest.digest) return this.stabilize(known);
    // A state of another size also puts its checkpoints at other positions.
    const hasPassed = this.own.some(({ position }) => position >= positionOf(known));
    if (
      hasPassed &&
      positionOf(known) > positionOf(this.context.state.checkpoint) &&
      this.own[0]!.position <= positionOf(known)
    ) {
      this.detector.diverged(positionOf(known));
    }
  }

  private stabilize(checkpoint: Checkpoint): void {
    const { roster, state } = this.context;
    const { position } = checkpoint.manifest;
    if (this.isRenewal(checkpoint)) return this.adopt(checkpoint, state.log.floor);
    if (position <= positionOf(state.checkpoint)) return;
    if (this.transfer && positionOf(this.transfer.checkpoint) <= position) {
      this.endTransfer();
      this.repairedFrom = -1;
    }
    // Some entries stay, so that a peer that is only a little behind needs no transfer.
    const kept = checkpoint.manifest.followsMigration ? 0 : roster.cluster.checkpointBytes / 2;
    this.adopt(checkpoint, state.log.floorKeeping(position, kept));
  }

  private adopt(checkpoint: Checkpoint, floor: Floor): void {
    const { effects, state } = this.context;
    this.own = this.own.filter(({ position }) => position > positionOf(checkpoint));
    this.loadable.push(checkpoint);
    effects.persist(state.restate(checkpoint, floor));
    effects.whenDurable(() => {
      this.loadable = this.loadable.slice(this.loadable.indexOf(checkpoint));
      effects.emit({ type: 'checkpointed', position: positionOf(checkpoint) });
      this.collectChunks();
    });
  }

  private collectChunks(): void {
    // A transfer that has turned to another checkpoint may turn back.
    const { checkpoint: adopted } = this.context.state;
    const offered = [...this.offers.values()].filter((offer) => positionOf(offer) > positionOf(adopted));
    const stable = [...this.loadable, this.transfer?.checkpoint];
    const manifests = [...this.own, ...stable.flatMap((checkpoint) => checkpoint?.manifest ?? [])];
    this.context.effects.emit({
      type: 'keep-chunks',
      manifests,
      offered: offered.map(({ manifest }) => manifest),
    });
  }
}
