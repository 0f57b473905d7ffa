import { Transform } from 'node:stream';
import type { TransformCallback } from 'node:stream';

/** A sender may be this far ahead of its uplink, so that a late timer does not leave the uplink idle. */
const BUFFER_MS = 10;

/** What all the connections that leave one site share. */
export class Uplink {
  private readonly bytesPerMs: number;
  private freeAt = 0;

  constructor(megabitsPerSecond: number) {
    this.bytesPerMs = (megabitsPerSecond * 1000) / 8;
  }

  /** Queues `bytes`, and returns when the last of them leaves. */
  send(bytes: number, now: number): number {
    return (this.freeAt = Math.max(this.freeAt, now) + bytes / this.bytesPerMs);
  }
}

/** One direction of a connection: bytes wait for the uplink, and then travel for `delayMs`. So does its end. */
export class DelayLine extends Transform {
  private readonly uplink: Uplink;
  private readonly delayMs: number;
  private readonly travelling: { readonly arrivesAt: number; arrive(): void }[] = [];

  constructor(uplink: Uplink, delayMs: number) {
    super();
    this.uplink = uplink;
    this.delayMs = delayMs;
  }

  override _transform(chunk: Buffer, _: BufferEncoding, next: TransformCallback): void {
    const now = performance.now();
    const leavesAt = this.uplink.send(chunk.length, now);
    this.travel(leavesAt, () => this.push(chunk));
    if (leavesAt - now > BUFFER_MS) setTimeout(next, leavesAt - now - BUFFER_MS);
    else next();
  }

  override _flush(done: TransformCallback): void {
    this.travel(performance.now(), done);
  }

  private travel(leavesAt: number, arrive: () => void): void {
    if (this.travelling.push({ arrivesAt: leavesAt + this.delayMs, arrive }) === 1) this.wait();
  }

  /** One timer for the oldest, since timers of different lengths may fire out of order. */
  private wait(): void {
    const ms = Math.ceil(this.travelling[0]!.arrivesAt - performance.now());
    setTimeout(() => {
      const now = performance.now();
      const early = this.travelling.findIndex(({ arrivesAt }) => arrivesAt > now);
      const arrived = this.travelling.splice(0, early < 0 ? Infinity : early);
      if (early >= 0) this.wait();
      for (const each of arrived) each.arrive();
    }, ms);
  }
}
