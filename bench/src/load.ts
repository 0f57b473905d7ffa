import { build } from 'hdr-histogram-js';
import { deadline } from './deadline.ts';
import type { Ledger } from './ledger.ts';
import type { Target } from './system.ts';

const DRAIN_MS = 20_000;

export interface Load {
  readonly payload: Uint8Array;
  readonly concurrency: number;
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

/** A closed loop: each of `concurrency` writers sends its next write when its last is acknowledged. */
export async function runLoad(target: Target, ledger: Ledger, load: Load): Promise<Run> {
  const { payload, concurrency } = load;
  const micros = build({ numberOfSignificantValueDigits: 3, bitBucketSize: 32 });
  const start = performance.now();
  const end = start + load.seconds * 1000;
  let remaining = load.maxOperations;

  async function writer(): Promise<void> {
    // One clock read per write: the end of one is the start of the next.
    let sentAt = performance.now();
    while (sentAt < end && remaining-- > 0) {
      ledger.sending();
      const position = await target.write(payload);
      const now = performance.now();
      micros.recordValue(Math.round((now - sentAt) * 1000));
      ledger.acknowledged(position, payload.length);
      sentAt = now;
    }
  }

  try {
    const writers = Promise.all(Array.from({ length: concurrency }, writer));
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
