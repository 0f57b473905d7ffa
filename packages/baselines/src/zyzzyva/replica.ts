import { parentOf, samePoint } from '@xpaxos/core/internal';
import type { Entry, ReplicaIndex, RuntimeOptions } from '@xpaxos/core/internal';
import type { Message } from '../shared/messages.ts';
import { BaselineReplica } from '../shared/replica.ts';
import type { Seat } from '../shared/seat.ts';
import { GENESIS } from '../shared/stance.ts';

/**
 * Only Zyzzyva's fault-free path: each replica executes what the primary ordered, and the client waits for all to
 * agree. It has no commit phase and no view change, so one faulty replica stops it.
 */
export class ZyzzyvaReplica extends BaselineReplica {
  protected readonly witnesses: number;

  constructor(seat: Seat, options: RuntimeOptions) {
    super(seat, options);
    this.witnesses = seat.context.roster.t + 1;
  }

  protected override get isTroubled(): boolean {
    return false;
  }

  protected receive(from: ReplicaIndex, message: Message): void {
    const { context, leader, state } = this.seat;
    if (message.type !== 'propose' || from !== leader) return;
    const { entry } = message;
    if (!samePoint(parentOf(entry), state.tip) || !context.verifier.bundlesOf(entry)) return;
    this.seat.accept(entry);
    this.speculate(entry);
  }

  protected advance(): void {
    if (!this.seat.isStarted) this.seat.adopt(GENESIS);
  }

  protected flush(): void {
    const { seat } = this;
    const entry = seat.isLeader && seat.nextEntry();
    if (!entry) return;
    // The primary's disk and the others' work at the same time: its answer is needed too, and waits for its sync.
    seat.postAtOnce(seat.context.others, {
      type: 'propose',
      view: seat.state.view,
      entry,
      decided: undefined,
    });
    this.speculate(entry);
  }

  private speculate(entry: Entry): void {
    const { context, learner } = this.seat;
    context.effects.whenDurable(() => learner.learn(entry));
  }
}
