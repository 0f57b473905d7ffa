import type { Crypto } from '../../ports.ts';
import type { Archive } from '../archive.ts';
import type { HeldState, Restoration, Snapshot, StateKind } from './held-state.ts';

function snapshotOf(history: Archive): Snapshot {
  const chunks = history.freeze()[Symbol.iterator]();
  const snapshot = {
    cost: 0,
    step(): Uint8Array | 'done' {
      const next = chunks.next();
      if (next.done) return 'done';
      snapshot.cost += next.value.length;
      return next.value;
    },
    cancel: (): void => undefined,
  };
  return snapshot;
}

function hold(history: Archive): HeldState {
  return {
    history,
    command: (action) => action(history),
    query: (action) => action(history),
    snapshot: () => snapshotOf(history),
  };
}

/** The state of a log. Its snapshot only names the sealed pages, so it stays small however long the log is. */
export function logState(empty: () => Archive, crypto: Crypto): StateKind {
  return {
    initial: () => hold(empty()),
    migrate: (older) => older,
    restore(): Restoration {
      const history = empty();
      let isFed = false;
      return {
        feed(chunk) {
          if (chunk) history.restore(chunk, crypto);
          else isFed = true;
        },
        step: () => (isFed ? hold(history) : 'hungry'),
        cancel: () => undefined,
      };
    },
  };
}
