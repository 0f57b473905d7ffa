import { XPaxosError } from '@xpaxos/core';
import { Stream, type ClientCore, type Flow, type Source } from '@xpaxos/core/internal';
import type { Process } from '../world/process.ts';

/** A program with a handle on the cluster. */
export interface Caller {
  readonly process: Process;
  readonly core: ClientCore;
  /** The state of the replica that it embeds. */
  readonly local: Source['local'];
}

/** Callers that do more than make plain calls, and check what they are told. */
export interface Audience {
  /** It may begin something in that program. */
  visit(caller: Caller): void;
  /** Once the faults have stopped. Throws unless all that it began comes to its end. */
  finish(): void;
}

export function isGone({ process, core }: Caller): boolean {
  return !process.isAlive || core.closedBy !== undefined;
}

/** Reads a flow to its end, with a pause after each batch. `take` gets undefined at the end. Gives a way to leave. */
export function follow<Item>(
  caller: Caller,
  flow: Flow<Item>,
  pauseMs: () => number,
  take: (batch: readonly Item[] | XPaxosError | undefined) => void,
): () => void {
  const stream = new Stream(flow);
  let hasLeft = false;
  const pull = (): void =>
    stream.pull((batch) => {
      if (hasLeft || isGone(caller)) return;
      take(batch);
      if (batch && !(batch instanceof XPaxosError)) caller.process.after(pauseMs(), pull);
    });
  pull();
  return () => {
    hasLeft = true;
    stream.end();
  };
}
