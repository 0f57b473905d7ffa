import { build } from 'hdr-histogram-js';
import { deadline } from './deadline.ts';
import type { Ledger } from './ledger.ts';
import type { Target } from './system.ts';

const DRAIN_MS = 20_000;

export interface Load {
  readonly payload: Uint8Array;
  readonly concurrency: number;
  /** Writes offered per second. It makes the loop open, and `concurrency` only bounds its memory. */
  readonly rate?: number | undefined;
  readonly seconds: number;
  /** The run ends early after this many writes. */
  readonly maxOperations: number;
}

export interface Run {
  readonly operations: number;
  /** From the first write to the last acknowledgement, so that no slow write is left out. */
  readonly seconds: number;
  readonly perSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
}

/**
 * In a closed loop each writer sends its next write when its last is acknowledged. In an open loop writes fall due
 * at even intervals and are timed from then, so that a stall counts against every write that it held back.
 */
export async function runLoad(target: Target, ledger: Ledger, load: Load): Promise<Run> {
  const { payload, concurrency, rate } = load;
  const micros = build({ numberOfSignificantValueDigits: 3, bitBucketSize: 32 });
  const start = performance.now();
  const end = start + load.seconds * 1000;
  let remaining = load.maxOperations;
  let scheduled = 0;

  async function writer(index: number): Promise<void> {
    // One clock read per write: the end of one is the start of the next.
    let now = performance.now();
    for (;;) {
      let dueAt = rate === undefined ? now : start + (1000 * scheduled++) / rate;
      if (dueAt >= end || remaining-- <= 0) return;
      if (dueAt > now) {
        const wait = Math.ceil(dueAt - now);
        await new Promise((resolve) => setTimeout(resolve, wait));
        // A timer may fire early.
        dueAt = Math.min(dueAt, performance.now());
      }
      ledger.sending();
      const position = await target.write(payload, index);
      now = performance.now();
      micros.recordValue(Math.round((now - dueAt) * 1000));
      ledger.acknowledged(position, payload.length);
    }
  }

  try {
    const writers = Promise.all(Array.from({ length: concurrency }, (_, index) => writer(index)));
    await deadline(writers, load.seconds * 1000 + DRAIN_MS, 'Not every write was acknowledged');
  } finally {
    // After a failure this stops the other writers.
    remaining = 0;
  }
  const seconds = (performance.now() - start) / 1000;
  ledger.check(await target.applied());
  return {
    operations: micros.totalCount,
    seconds,
    perSecond: micros.totalCount / seconds,
    p50Ms: micros.getValueAtPercentile(50) / 1000,
    p99Ms: micros.getValueAtPercentile(99) / 1000,
  };
}
