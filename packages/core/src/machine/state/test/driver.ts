import type { HeldState, Snapshot, StateKind } from '../held-state.ts';

/** A snapshot of a state that never waits, and its chunks so far. */
export class Taking {
  readonly snapshot: Snapshot;
  readonly chunks: Uint8Array[] = [];
  steps = 0;
  isDone = false;

  constructor(held: HeldState) {
    this.snapshot = held.snapshot(() => undefined);
  }

  step(times = 1) {
    for (let left = times; left > 0 && !this.isDone; left--, this.steps++) {
      const result = this.snapshot.step();
      if (result === 'done') this.isDone = true;
      else if (typeof result !== 'string') this.chunks.push(result);
    }
  }

  finish() {
    this.step(Infinity);
    return this.chunks;
  }
}

export const drain = (held: HeldState) => new Taking(held).finish();

export function restored(kind: StateKind, chunks: Uint8Array[]): HeldState {
  const restoration = kind.restore(() => undefined);
  for (let next = 0; ;) {
    const result = restoration.step();
    if (result === 'hungry') restoration.feed(chunks[next++]);
    else if (typeof result !== 'string') return result;
  }
}
