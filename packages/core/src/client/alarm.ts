import type { Clock } from '../ports.ts';
import { MAX_TIMER_MS } from '../system-clock.ts';

/** One timer for a moment that keeps moving. It may ring early, so that putting it off costs nothing. */
export class Alarm {
  private readonly clock: Clock;
  private readonly ring: () => void;
  private timer: { readonly at: number; readonly cancel: () => void } | undefined;

  constructor(clock: Clock, ring: () => void) {
    this.clock = clock;
    this.ring = ring;
  }

  /** Infinity stops it. */
  set(at: number): void {
    const { clock } = this;
    if (at !== Infinity && this.timer && this.timer.at <= at) return;
    this.timer?.cancel();
    const ms = Math.min(Math.max(1, Math.ceil(at - clock.monotonic())), MAX_TIMER_MS);
    const ring = (): void => {
      this.set(Infinity);
      this.ring();
    };
    // After a pause, replies that are waiting come before any timeout.
    this.timer = at === Infinity ? undefined : { at, cancel: clock.after(ms, () => clock.defer(ring)) };
  }
}
