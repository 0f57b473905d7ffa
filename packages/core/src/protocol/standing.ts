import type { MessageOf } from '../wire/messages.ts';
import type { CatchUp } from './catch-up.ts';
import type { Checkpoints } from './checkpoints.ts';
import type { Context } from './context.ts';
import type { FaultDetector } from './fault-detection.ts';
import type { ReplicaIndex } from './groups.ts';

export type ProtocolRole = 'primary' | 'follower' | 'passive' | 'standby' | 'recovering';

export type StandingFacts = Pick<
  Standing,
  'role' | 'isFit' | 'isRecovering' | 'hasDiverged' | 'isAwaitingState'
>;

interface Parts {
  readonly catchUp: CatchUp;
  readonly checkpoints: Checkpoints;
  readonly detector: FaultDetector;
}

/** Whether this replica may take part, and the heartbeats that tell the others so. */
export class Standing {
  isClosing = false;
  private readonly context: Context;
  private readonly parts: Parts;
  /** Where its own fresh no-op was committed, while it is recovering. */
  private recoversAt = Infinity;
  private wasRecovering = false;
  private wasFit = true;
  private heartbeatAt = 0;

  constructor(context: Context, parts: Parts) {
    this.context = context;
    this.parts = parts;
  }

  /** Its directory did not found the cluster, so it may have lost what it once signed. A new replica begins so too. */
  get isRecovering(): boolean {
    const { foundingSeat, roster, state } = this.context;
    const founders = roster.founders ?? this.parts.catchUp.latestStart?.founders;
    const { directory, replacesLostData } = state.identity!;
    // A restore founds its cluster offline, so empty directories must not found it again.
    const isStranger = founders ? founders[foundingSeat] !== directory : roster.generation > 1;
    return !state.recovered && (replacesLostData || isStranger);
  }

  /** Whether its word counts. */
  get maySign(): boolean {
    return this.context.isVoter && !this.isRecovering;
  }

  get isFit(): boolean {
    return !this.isRecovering && !this.hasDiverged && !this.isAwaitingState && !this.isClosing;
  }

  get hasDiverged(): boolean {
    return this.parts.detector.hasDiverged;
  }

  get isAwaitingState(): boolean {
    return this.parts.checkpoints.isAwaitingState;
  }

  get role(): ProtocolRole {
    const { isMember, isVoter, roster, self, state } = this.context;
    if (!isVoter) return 'standby';
    if (this.isRecovering) return 'recovering';
    if (!isMember) return 'passive';
    return roster.group(state.view).primary === self ? 'primary' : 'follower';
  }

  noopApplied(position: number): void {
    this.recoversAt = position;
  }

  /** Acts on a change of standing, and says whether there was one. */
  review(): boolean {
    const { effects, others, state, suspicion } = this.context;
    // A checkpoint alone is not enough: its reports must name a START no older than any it signed under.
    if (!state.recovered && state.receipted >= this.recoversAt) {
      effects.persist({ type: 'recovered' });
      effects.whenDurable(() => effects.emit({ type: 'recovered' }));
      if (this.context.isMember) suspicion.complain('restarted');
    }
    const { isFit, isRecovering } = this;
    if (isFit === this.wasFit && isRecovering === this.wasRecovering) return false;
    if (isRecovering && !this.wasRecovering)
      effects.emit({ type: 'recovering', isNew: !this.context.isVoter });
    [this.wasFit, this.wasRecovering] = [isFit, isRecovering];
    this.sendHeartbeat(others);
    return true;
  }

  /** Says whether a heartbeat was due. */
  tick(): boolean {
    const { others, roster, time } = this.context;
    if (time.running < this.heartbeatAt) return false;
    this.heartbeatAt = time.running + roster.cluster.deltaMs;
    this.sendHeartbeat(others);
    return true;
  }

  sendHeartbeat(to: readonly ReplicaIndex[]): void {
    const { view, startView, receipted, checkpoint, docket } = this.context.state;
    const heartbeat: MessageOf<'heartbeat'> = {
      type: 'heartbeat',
      view,
      startView,
      receipted,
      checkpointed: checkpoint?.manifest.position ?? 0,
      fit: this.isFit,
      faults: docket.summary,
    };
    this.context.effects.sendAtOnce(to, heartbeat);
  }
}
