import type { Clock } from '@xpaxos/core';
import type { Scheduler } from './scheduler.ts';

/** The real time at which every run begins. */
export const EPOCH = Date.UTC(2030, 0, 1);

/** One run of a program, from its start to its end. Its callbacks wait while it is paused, and die with it. */
export class Process implements Clock {
  isAlive = true;
  private readonly scheduler: Scheduler;
  private readonly skew: () => number;
  private paused: { readonly timers: (() => void)[]; readonly input: (() => void)[] } | undefined;

  constructor(scheduler: Scheduler, skew: () => number) {
    this.scheduler = scheduler;
    this.skew = skew;
  }

  now(): number {
    return Math.floor(EPOCH + this.scheduler.now + this.skew());
  }

  monotonic(): number {
    return this.scheduler.now;
  }

  after(ms: number, callback: () => void): () => void {
    let isCancelled = false;
    const fire = (): void => {
      if (isCancelled || !this.isAlive) return;
      if (this.paused) this.paused.timers.push(fire);
      else callback();
    };
    this.scheduler.after(ms, fire);
    return () => (isCancelled = true);
  }

  defer(callback: () => void): void {
    this.scheduler.after(0, () => this.deliver(callback));
  }

  /** Input from the network or the disk. */
  deliver(callback: () => void): void {
    if (this.paused) this.paused.input.push(callback);
    else if (this.isAlive) callback();
  }

  pause(): void {
    this.paused ??= { timers: [], input: [] };
  }

  /** As in Node, the timers that ran out fire before any input is read. */
  resume(): void {
    const { timers = [], input = [] } = this.paused ?? {};
    this.paused = undefined;
    for (const callback of [...timers, ...input]) this.deliver(callback);
  }
}
