import type { Clock } from '../ports.ts';
import type { Time } from '../protocol/context.ts';

/** Counts only the time for which the process really ran, and ticks only after pending input was read. */
export class RunningClock {
  private readonly clock: Clock;
  private readonly intervalMs: number;
  private readonly onTick: () => void;
  private running = 0;
  private readAt: number;
  private tickAt = Infinity;
  private cancel: (() => void) | undefined;

  constructor(clock: Clock, intervalMs: number, onTick: () => void) {
    this.clock = clock;
    this.intervalMs = intervalMs;
    this.onTick = onTick;
    this.readAt = clock.monotonic();
  }

  read(): Time {
    const now = this.clock.monotonic();
    // It is read at least once an interval, so a longer gap means that the process was paused.
    this.running += Math.min(now - this.readAt, this.intervalMs);
    this.readAt = now;
    return { running: this.running, wall: this.clock.now() };
  }

  /** Makes sure of a tick by `wakeAt`, and within the interval in any case. */
  tickBy(wakeAt: number): void {
    const tickAt = Math.min(wakeAt, this.running + this.intervalMs);
    if (tickAt >= this.tickAt) return;
    this.cancel?.();
    this.tickAt = tickAt;
    this.cancel = this.clock.after(Math.max(1, Math.ceil(tickAt - this.running)), () => {
      this.tickAt = -Infinity;
      // After a pause, timers fire before sockets are polled.
      this.clock.defer(() => {
        if (!this.cancel) return;
        this.tickAt = Infinity;
        this.onTick();
      });
    });
  }

  stop(): void {
    this.cancel?.();
    this.cancel = undefined;
    this.tickAt = -Infinity;
  }
}
