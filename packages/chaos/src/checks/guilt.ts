import type { Fault } from '@xpaxos/core';
import { Violation } from '@xpaxos/sim/checkers/violation';

/** Knows which replicas may rightly be accused. */
export class Guilt {
  /** Evidence may come to light late, so the view of the offence counts, and not the time. */
  private readonly upToView = new Map<string, number>();

  /** From now on it lies, or has a damaged disk. */
  begin(replica: string): void {
    this.upToView.set(replica, Infinity);
  }

  /** Every replica is honest and whole again, in this view. */
  end(view: number): void {
    for (const [replica, upTo] of this.upToView) if (upTo === Infinity) this.upToView.set(replica, view);
  }

  check({ replica, kind, view }: Fault): void {
    if (view <= (this.upToView.get(replica) ?? 0)) return;
    throw new Violation(
      'no-false-accusation',
      `${replica} is accused of ${kind} in view ${view}, but was benign`,
    );
  }
}
