import type { Fault } from '@xpaxos/core';
import { dateOf } from '@xpaxos/core/internal';
import { Violation } from '@xpaxos/sim/checkers/violation';

export type Moment = Pick<Fault, 'epoch' | 'view'>;

/** Knows which replicas may rightly be accused. */
export class Guilt {
  /** Evidence may come to light late, so the view of the offence counts, and not the time. */
  private readonly upToDate = new Map<string, number>();

  /** From now on it lies, or has a damaged disk. */
  begin(replica: string): void {
    this.upToDate.set(replica, Infinity);
  }

  /** Every replica is honest and whole again, in this view. */
  end(moment: Moment): void {
    for (const [replica, upTo] of this.upToDate)
      if (upTo === Infinity) this.upToDate.set(replica, dateOf(moment));
  }

  check(fault: Fault): void {
    const { replica, kind, epoch, view } = fault;
    if (dateOf(fault) <= (this.upToDate.get(replica) ?? 0)) return;
    throw new Violation(
      'no-false-accusation',
      `${replica} is accused of ${kind} in view ${view} of epoch ${epoch}, but was benign`,
    );
  }
}
