import { XPaxosError } from '../errors.ts';
import type { Callback } from '../ports.ts';

export type Cancel = () => unknown;

type Wait = (resume: () => void) => Cancel;

/** Like an async generator of batches, but on callbacks, so that the simulator can run it without an event loop. */
export type Flow<Item, Result = void> = Generator<Wait | readonly Item[], Result, undefined>;

export function* waitFor<T>(begin: (done: (result: T) => void) => Cancel): Flow<never, T> {
  let result: T | undefined;
  yield (resume) =>
    begin((given) => {
      result = given;
      resume();
    });
  return result as T;
}

/** Runs a flow only while its reader asks for more. */
export class Stream<Item> {
  private readonly flow: Flow<Item>;
  private reader: Callback<readonly Item[] | undefined> | undefined;
  private stopWaiting: Cancel | undefined;

  constructor(flow: Flow<Item>) {
    this.flow = flow;
  }

  /** Gives undefined at the end. One at a time. */
  pull(done: Callback<readonly Item[] | undefined>): void {
    this.reader = done;
    this.run();
  }

  end(): void {
    this.stopWaiting?.();
    this.stopWaiting = undefined;
    this.flow.return();
    this.give(undefined);
  }

  private run(): void {
    for (;;) {
      const step = this.step();
      if (typeof step !== 'function') return this.give(step);
      const wait = { isOver: false, hasBegun: false };
      const stop = step(() => {
        if (wait.isOver) return;
        wait.isOver = true;
        if (!wait.hasBegun) return;
        this.stopWaiting?.();
        this.stopWaiting = undefined;
        this.run();
      });
      wait.hasBegun = true;
      if (wait.isOver) stop();
      else {
        this.stopWaiting = () => {
          wait.isOver = true;
          stop();
        };
        return;
      }
    }
  }

  private step(): Wait | readonly Item[] | XPaxosError | undefined {
    try {
      return this.flow.next().value ?? undefined;
    } catch (error) {
      if (error instanceof XPaxosError) return error;
      throw error;
    }
  }

  private give(result: readonly Item[] | XPaxosError | undefined): void {
    const { reader } = this;
    this.reader = undefined;
    reader?.(result);
  }
}
