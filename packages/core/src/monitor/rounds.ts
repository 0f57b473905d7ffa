import type { Clock } from '../ports.ts';

/** More often would show in the cost of an idle replica. */
const EVERY_MS = 5000;
/** A reading begins a round of its own, unless the last one is younger than this. */
const FRESH_MS = 900;
/** A reading waits no longer for its round. */
export const PATIENCE_MS = 500;
/** Rounds go on for this long after the last reading, which is more than any usual scrape interval. */
const WATCHED_FOR_MS = 300_000;

/** Decides when to probe: for each reading, and now and then between readings. */
export class Rounds {
  private readonly clock: Clock;
  /** Sends the probes, and says whether there were any. */
  private readonly probe: (isWatched: boolean) => boolean;
  private watchedUntil = -Infinity;
  private wantedUntil = -Infinity;
  private lastAt = -Infinity;
  private cancelNext: (() => void) | undefined;
  private waiting: { readonly readers: Map<object, () => void>; readonly cancel: () => void } | undefined;
  private isStopped = false;

  constructor(clock: Clock, probe: (isWatched: boolean) => boolean) {
    this.clock = clock;
    this.probe = probe;
  }

  /** One that asks again while it waits is called once. */
  whenFresh(reader: object, read: () => void): void {
    const now = this.clock.monotonic();
    this.watchedUntil = this.wantedUntil = now + WATCHED_FOR_MS;
    if (now - this.lastAt >= FRESH_MS && this.begin()) {
      this.waiting ??= { readers: new Map(), cancel: this.clock.after(PATIENCE_MS, () => this.answered()) };
    }
    if (this.waiting) this.waiting.readers.set(reader, read);
    else read();
  }

  /** A peer that is watched needs this replica's word on its other links. */
  peerIsWatched(): void {
    this.wantedUntil = this.clock.monotonic() + WATCHED_FOR_MS;
    if (!this.cancelNext) this.begin();
  }

  answered(): void {
    const { waiting } = this;
    this.waiting = undefined;
    waiting?.cancel();
    waiting?.readers.forEach((read) => read());
  }

  stop(): void {
    this.isStopped = true;
    this.cancelNext?.();
    this.answered();
  }

  private begin(): boolean {
    const now = this.clock.monotonic();
    this.cancelNext?.();
    this.cancelNext = undefined;
    if (this.isStopped || now > this.wantedUntil) return false;
    this.lastAt = now;
    this.cancelNext = this.clock.after(EVERY_MS, () => this.begin());
    return this.probe(now < this.watchedUntil);
  }
}
