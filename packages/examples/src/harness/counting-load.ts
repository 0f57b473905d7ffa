import assert from 'node:assert/strict';
import type { Client } from 'xpaxos';
import type { counter } from '../counter.ts';
import { until } from './conditions.ts';

/** Long enough for every call to outlast a restart of the whole cluster. */
const PATIENCE_MS = 60_000;

/**
 * Keeps many calls of `add(1)` in flight on a fresh counter. If N calls return each of 1 to N once and
 * the counter ends at N, then none was lost, none was repeated, and no wrong result was accepted.
 */
export class CountingLoad {
  readonly #client: Client<typeof counter>;
  readonly #results: number[] = [];
  readonly #callers: Promise<void>[];
  #stopping = false;
  #failure: Error | undefined;
  #lastResultAt = performance.now();
  #longestPauseMs = 0;

  constructor(client: Client<typeof counter>, inFlight: number) {
    this.#client = client;
    this.#callers = Array.from({ length: inFlight }, () => this.#keepCalling());
  }

  get acknowledged(): number {
    return this.#results.length;
  }

  /** The longest time without a result since this was last called. */
  takeLongestPauseMs(): number {
    const longest = this.#longestPauseMs;
    this.#longestPauseMs = 0;
    return Math.round(longest);
  }

  /** Resolves once calls made after this moment have been acknowledged. */
  async progress(): Promise<void> {
    const target = this.acknowledged + 3 * this.#callers.length;
    await until('the count to rise', () => {
      if (this.#failure) throw this.#failure;
      return this.acknowledged >= target;
    });
  }

  /** Waits for the calls in flight, checks every result, and returns the count. */
  async finish(): Promise<number> {
    this.#stopping = true;
    await Promise.all(this.#callers);
    if (this.#failure) throw this.#failure;
    Float64Array.from(this.#results)
      .sort()
      .forEach((result, index) => assert.equal(result, index + 1, `No call, or two, returned ${index + 1}.`));
    const value = await this.#client.queries.value(undefined, { timeoutMs: PATIENCE_MS });
    assert.equal(value, this.acknowledged, `The counter is ${value} after ${this.acknowledged} calls.`);
    return value;
  }

  async #keepCalling(): Promise<void> {
    try {
      while (!this.#stopping) {
        this.#results.push(await this.#client.commands.add(1, { timeoutMs: PATIENCE_MS }));
        const now = performance.now();
        this.#longestPauseMs = Math.max(this.#longestPauseMs, now - this.#lastResultAt);
        this.#lastResultAt = now;
      }
    } catch (error) {
      this.#failure ??= error as Error;
    }
  }
}
