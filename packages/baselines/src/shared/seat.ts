import { Context, ENTRY_WEIGHT, Intake, makeEntry, Pipeline } from '@xpaxos/core/internal';
import type { Entry, Point, ReplicaIndex, RuntimeOptions } from '@xpaxos/core/internal';
import type { Envelopes } from './envelopes.ts';
import { Learner } from './learner.ts';
import type { Message } from './messages.ts';
import { Pacemaker } from './pacemaker.ts';
import { BaselineState, type Stance } from './stance.ts';

/** One replica's log, promises and links, and the steps that every baseline takes on them. */
export class Seat {
  readonly context: Context;
  readonly state: BaselineState;
  readonly quorum: number;
  readonly learner: Learner;
  readonly pacemaker: Pacemaker;
  readonly envelopes: Envelopes;
  intake: Intake;
  pipeline: Pipeline;
  /** Set while the log that the view begins with is being fetched, which goes before catching up. */
  isFetchingStart = false;
  /** When the view was entered or started. */
  movedAt = 0;
  /** It would undo something decided. Pursued again, it would keep interrupting the catching up. */
  private refusedStart: Point | undefined;
  private proposed: string | undefined;

  constructor({ signer, verifier, journal }: RuntimeOptions, envelopes: Envelopes, quorum: number) {
    const { state } = journal;
    if (!(state instanceof BaselineState)) throw new Error('The journal was made for another protocol.');
    this.state = state;
    const context = (this.context = new Context(signer, verifier, state));
    this.envelopes = envelopes;
    this.quorum = quorum;
    this.learner = new Learner(context, state);
    this.pacemaker = new Pacemaker(context, quorum);
    this.intake = new Intake(context);
    this.pipeline = this.newPipeline();
  }

  get leader(): ReplicaIndex {
    return this.context.roster.group(this.state.view).primary;
  }

  get isLeader(): boolean {
    return this.leader === this.context.self;
  }

  get isStarted(): boolean {
    return this.state.startView === this.state.view;
  }

  /** Sends once all that this replica has persisted is on disk. */
  post(to: readonly ReplicaIndex[], message: Message): void {
    this.context.effects.whenDurable(() => this.postAtOnce(to, message));
  }

  postAtOnce(to: readonly ReplicaIndex[], message: Message): void {
    if (to.length > 0)
      this.context.effects.emit({ type: 'send-frame', to, frame: this.envelopes.toReplicas(message) });
  }

  save(changes: Partial<Stance>): void {
    this.context.effects.persist(this.state.recordOf(changes));
  }

  enter(view: number): void {
    const { suspicion, time } = this.context;
    this.save({ view });
    suspicion.entered(view, time.running);
    this.intake = new Intake(this.context);
    this.isFetchingStart = false;
    this.movedAt = time.running;
  }

  /** Starts the view with the log that ends at `start`, fetching it if need be. Says whether it has. */
  adopt(start: Point): boolean {
    const { effects, time } = this.context;
    const { decided, view } = this.state;
    if (start === this.refusedStart) return false;
    const isAhead = start.position > decided.position;
    this.isFetchingStart = isAhead && !this.learner.fetcher.pursue(start);
    if (this.isFetchingStart) return false;
    if (isAhead && !this.context.keepsFinal(start)) {
      this.refusedStart = start;
      return false;
    }
    this.save({ startView: view, start, end: isAhead ? start : decided });
    this.movedAt = time.running;
    effects.whenDurable(() => effects.emit({ type: 'started', view }));
    return true;
  }

  /** For an entry that follows the tip. */
  accept(entry: Entry): void {
    this.context.effects.persist({ type: 'entry', entry });
    this.save({ end: entry });
  }

  /** The leader accepts an entry of the bundles that wait, if there are any and the window has room. */
  nextEntry(): Entry | undefined {
    const { crypto, time } = this.context;
    // A new view, or catching up, has moved the end of the log.
    if (this.proposed !== this.state.tip.head) this.pipeline = this.newPipeline();
    const bundles = this.pacemaker.isFounded
      ? this.intake.takeBatch(this.pipeline.room() - ENTRY_WEIGHT)
      : [];
    if (bundles.length === 0) return undefined;
    const { tip } = this.state;
    const entry = makeEntry(crypto, tip, Math.max(time.wall, tip.time), bundles);
    this.accept(entry);
    this.pipeline.accept(entry, time.running);
    this.proposed = entry.head;
    return entry;
  }

  private newPipeline(): Pipeline {
    const { roster, time } = this.context;
    return new Pipeline(this.state.log.length, roster.cluster.windowBytes, time.running);
  }
}
