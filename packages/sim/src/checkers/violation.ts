import { messageOf } from '@xpaxos/core';

export type Property =
  | 'one-order'
  | 'no-rollback'
  | 'validity'
  | 'exactly-once'
  | 'determinism'
  | 'right-result'
  | 'durability'
  | 'linearizability'
  | 'call-order'
  | 'time'
  | 'no-false-accusation'
  | 'no-stop'
  | 'progress'
  | 'bounded-queues';

/** A promise of the library, or the determinism of the machine, was broken in a run. */
export class Violation extends Error {
  override readonly name: string = 'Violation';
  readonly property: Property;

  constructor(property: Property, detail: string) {
    super(`${property}: ${detail}`);
    this.property = property;
  }
}

/** A violation explains itself. Any other error is a bug, to be found by its stack. */
export function describeFailure(error: unknown): string {
  return error instanceof Violation || !(error instanceof Error) ? messageOf(error) : String(error.stack);
}
