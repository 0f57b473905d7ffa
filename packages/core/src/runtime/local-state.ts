import type { Cancel } from '../client/flow.ts';
import type { LocalAccess } from '../client/source.ts';
import type { Caller } from '../machine/define-machine.ts';
import { decodeResults, type Result } from '../machine/operations.ts';
import type { Clock, Hash } from '../ports.ts';
import type { Stepper } from '../protocol/inputs.ts';
import type { Engine } from './engine.ts';
import type { PageStore } from './page-store.ts';
import type { LocalQuery, ReadQueue } from './read-queue.ts';

export interface LocalParts {
  readonly protocol: Stepper;
  readonly engine: Engine;
  readonly reads: ReadQueue;
  readonly pages: PageStore;
  readonly clock: Clock;
  readonly caller: Caller;
}

/** A replica's own state, as the application that embeds it may see it. */
export class LocalState implements LocalAccess {
  private readonly parts: LocalParts;
  private readonly waiters = new Set<{ readonly position: number; readonly reached: () => void }>();
  /** A state that is being replayed or repaired stays hidden until it is this far again. */
  private shown: number;

  constructor(parts: LocalParts) {
    const { protocol, reads } = (this.parts = parts);
    const { standing } = protocol;
    this.shown = protocol.final;
    reads.isSound = (): boolean => !standing.hasDiverged && !standing.isRecovering;
  }

  whenApplied(position: number, reached: () => void): Cancel {
    const waiter = { position, reached };
    if (position <= this.parts.engine.appliedPosition) reached();
    else this.waiters.add(waiter);
    return () => this.waiters.delete(waiter);
  }

  query(operation: Uint8Array, after: number, done: (result: Result, position: number) => void): Cancel {
    const { caller, engine, reads } = this.parts;
    const query: LocalQuery = {
      operation,
      caller,
      after: Math.max(after, this.shown),
      done: (result, position) => {
        this.shown = Math.max(this.shown, position);
        done(decodeResults(result)[0]!, position);
      },
    };
    engine.requestTurn();
    return reads.addLocal(query);
  }

  page(hash: Hash, done: (page: Uint8Array | undefined) => void): void {
    this.parts.pages.get(hash, done);
  }

  moved(): void {
    for (const waiter of this.waiters) {
      if (waiter.position <= this.parts.engine.appliedPosition && this.waiters.delete(waiter))
        waiter.reached();
    }
  }
}
