import type { Clock } from './ports.ts';

/** Node and browsers fire a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** The real clock. Platforms differ only in how to wait for pending input. */
export function systemClock(defer: Clock['defer']): Clock {
  return {
    now: () => Date.now(),
    monotonic: () => performance.now(),
    after(ms, callback) {
      const timer = setTimeout(callback, Math.min(ms, MAX_TIMER_MS));
      return () => clearTimeout(timer);
    },
    defer,
  };
}
