import type { Clock } from './ports.ts';

/** Work that pauses often: 'busy' if it could go on at once, 'waiting' if it needs to be woken. */
export type Job<T> = Generator<'busy' | 'waiting', T, undefined>;

/** The event loop gets a turn this often, however large the state or slow the machine. */
export const SLICE_MS = 8;

/** Runs a job until it ends, waits, or has used one slice of time. */
export function runSlice<T>(job: Job<T>, clock: Clock, wake: () => void): { readonly value: T } | undefined {
  const ends = clock.monotonic() + SLICE_MS;
  do {
    const step = job.next();
    if (step.done) return step;
    if (step.value === 'waiting') return undefined;
  } while (clock.monotonic() < ends);
  wake();
  return undefined;
}
