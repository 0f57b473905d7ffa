import { MAX_TIMER_MS } from '../system-clock.ts';
import type { ClientCore } from '../client/client-core.ts';
import { Stream, type Cancel, type Flow } from '../client/flow.ts';
import { XPaxosError, type Outcome } from '../errors.ts';
import type { Callback } from '../ports.ts';

export function aborted(signal: AbortSignal, outcome?: Outcome): XPaxosError {
  return new XPaxosError('ABORTED', 'The call was aborted by its signal.', { cause: signal.reason, outcome });
}

// One listener for each signal, however many calls share it.
const abortables = new WeakMap<AbortSignal, Set<() => void>>();

/** Returns a function that stops listening. */
export function onAbort(signal: AbortSignal, action: () => void): () => void {
  let actions = abortables.get(signal);
  if (!actions) {
    const created = (actions = new Set());
    abortables.set(signal, created);
    signal.addEventListener('abort', () => created.forEach((each) => each()), { once: true });
  }
  actions.add(action);
  return () => actions.delete(action);
}

export interface Patience {
  readonly timeoutMs: number;
  readonly signal: AbortSignal | undefined;
  /** The cause and the remedy of a timeout. */
  readonly explain?: () => string;
}

/** For what changes nothing: waits for it until the deadline, the signal or the end of the handle. */
export function within<T>(
  core: ClientCore,
  patience: Patience,
  begin: (done: Callback<T>) => Cancel,
): Promise<T> {
  const { timeoutMs, signal, explain = () => core.router.diagnose() } = patience;
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw aborted(signal);
    if (core.closedBy) throw core.closedBy;
    const cleanups: Cancel[] = [];
    const settle: Callback<T> = (result) => {
      for (const cleanup of cleanups.splice(0)) cleanup();
      if (result instanceof XPaxosError) reject(result);
      else resolve(result);
    };
    const giveUp = (reason: XPaxosError): void => {
      settle(reason);
      cancel();
    };
    const timeOut = (): void =>
      giveUp(new XPaxosError('TIMEOUT', `No result within ${Math.ceil(timeoutMs)} ms. ${explain()}`));
    cleanups.push(core.whenClosed.add(giveUp));
    if (signal) cleanups.push(onAbort(signal, () => giveUp(aborted(signal))));
    if (timeoutMs <= MAX_TIMER_MS) cleanups.push(core.options.clock.after(timeoutMs, timeOut));
    const cancel = begin(settle);
  });
}

/** The deadline is for each step of the flow. */
export function iterate<Item, Given>(
  core: ClientCore,
  patience: Patience,
  flow: Flow<Item>,
  convert: (item: Item) => Given,
): AsyncIterableIterator<Given> {
  const { signal } = patience;
  const stream = new Stream(flow);
  const end = (): void => stream.end();
  const pull = (done: Callback<readonly Item[] | undefined>): Cancel => {
    stream.pull(done);
    return end;
  };
  let items: readonly Item[] = [];
  let at = 0;
  let isOver = false;
  let refilling: Promise<void> | undefined;
  const finish = (): IteratorReturnResult<undefined> => {
    [isOver, items] = [true, []];
    end();
    return { done: true, value: undefined };
  };
  const refill = async (): Promise<void> => {
    const batch = await within(core, patience, pull);
    if (batch && !isOver) [items, at] = [batch, 0];
    else finish();
  };
  // Not an async generator: that takes three turns of promises for each item, and puts off `return` until the next.
  return {
    async next() {
      try {
        // Calls that overlap wait for one refill, and resume in their order.
        while (!isOver && (at >= items.length || refilling)) {
          const awaited = (refilling ??= refill());
          await awaited;
          if (refilling === awaited) refilling = undefined;
        }
        if (isOver) return finish();
        if (signal?.aborted) throw aborted(signal);
        if (core.closedBy) throw core.closedBy;
        return { done: false, value: convert(items[at++]!) };
      } catch (error) {
        finish();
        throw error;
      }
    },
    return: () => Promise.resolve(finish()),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
