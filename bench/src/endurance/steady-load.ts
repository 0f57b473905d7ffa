import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'xpaxos';
import { Ledger } from '../ledger.ts';
import type { Workload } from './workloads.ts';

/** A closed loop of writers that runs until it is stopped, and can then be started again. */
export class SteadyLoad {
  failure: Error | undefined;
  private readonly client: Client;
  private readonly workload: Workload;
  private readonly concurrency: number;
  private readonly ledger = new Ledger();
  private writers: Promise<void>[] = [];
  private isRunning = false;
  private lastResultAt = 0;
  private longestPauseMs = 0;
  private gapMs = 0;
  private nextWriteAt = 0;

  constructor(client: Client, workload: Workload, concurrency: number) {
    this.client = client;
    this.workload = workload;
    this.concurrency = concurrency;
  }

  /** Acknowledged so far. */
  get operations(): number {
    return this.ledger.operations;
  }

  start(): void {
    this.isRunning = true;
    this.lastResultAt = performance.now();
    this.writers = Array.from({ length: this.concurrency }, () => this.keepWriting());
  }

  /** Spaces the writes out. Infinity lifts the limit. */
  limitTo(perSecond: number): void {
    this.gapMs = 1000 / perSecond;
  }

  /** Waits for the writes in flight, and checks that each write so far was applied exactly once. */
  async stop(): Promise<void> {
    this.isRunning = false;
    await Promise.all(this.writers);
    if (this.failure) throw this.failure;
    this.ledger.check({ operations: Number(await this.workload.count(this.client)) });
  }

  /** The longest time without any acknowledgement that has ended since this was last called. */
  takeLongestPauseMs(): number {
    const longest = this.longestPauseMs;
    this.longestPauseMs = 0;
    return longest;
  }

  private nextTurn(): Promise<void> {
    const now = performance.now();
    this.nextWriteAt = Math.max(this.nextWriteAt, now) + this.gapMs;
    return sleep(this.nextWriteAt - now);
  }

  private async keepWriting(): Promise<void> {
    try {
      while (this.isRunning) {
        if (this.gapMs > 0) await this.nextTurn();
        this.ledger.sending();
        this.ledger.acknowledged(Number(await this.workload.write(this.client)), 0);
        const now = performance.now();
        this.longestPauseMs = Math.max(this.longestPauseMs, now - this.lastResultAt);
        this.lastResultAt = now;
      }
    } catch (error) {
      this.failure ??= error as Error;
    }
  }
}
