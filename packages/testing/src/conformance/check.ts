import { setTimeout as sleep } from 'node:timers/promises';
import { inspect, isDeepStrictEqual } from 'node:util';
import { messageOf } from '@xpaxos/core';

export interface CheckOptions {
  /** How long to wait for each thing that should happen. The default is 10 seconds. */
  readonly timeoutMs?: number | undefined;
}

/** One rule of an adapter's contract. It fits any test runner. */
export interface Check<Subject> {
  readonly name: string;
  /** Needs a fresh subject. Closes every adapter that it made, and rejects if the rule is broken. */
  run(subject: Subject, options?: CheckOptions): Promise<void>;
}

const DEFAULT_TIMEOUT_MS = 10_000;
const POLL_MS = 5;

/** Watches one run of a check. */
export class Referee {
  readonly #timeoutMs: number;
  readonly #cleanups: (() => Promise<void>)[] = [];
  #breach: Error | undefined;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** For rules that are watched inside the adapter's callbacks, where a throw would be the adapter's to catch. */
  note(holds: boolean, breach: string): void {
    if (!holds) this.#breach ??= new Error(breach);
  }

  /** Counts polls and not time, so that a stall of the process is not held against the adapter. */
  async until<T>(what: string, find: () => T | false | undefined): Promise<T> {
    for (let waited = 0; ; waited += POLL_MS) {
      const found = find();
      if (found !== undefined && found !== false) return found;
      if (waited >= this.#timeoutMs) throw new Error(`waited ${this.#timeoutMs} ms for ${what}`);
      await sleep(POLL_MS);
    }
  }

  async within<T>(what: string, promise: Promise<T>): Promise<T> {
    let isSettled = false;
    try {
      await Promise.race([promise, this.until(what, () => isSettled)]);
    } finally {
      isSettled = true;
    }
    return promise;
  }

  afterwards(cleanup: () => Promise<void>): void {
    this.#cleanups.push(cleanup);
  }

  /** Throws the first breach, since later ones tend to follow from it. */
  async judge(play: () => Promise<void>): Promise<void> {
    const attempt = (step: () => Promise<void>): Promise<void> =>
      step().catch((cause: unknown) => {
        this.#breach ??= new Error(messageOf(cause), { cause });
      });
    await attempt(play);
    await Promise.all(this.#cleanups.map(attempt));
    // A callback that should never come gets a moment to do so.
    await sleep(POLL_MS);
    if (this.#breach) throw this.#breach;
  }
}

/** Turns scripts, by the rule that each shows, into checks. */
export function checksOf<Subject, Rig>(
  makeRig: (subject: Subject, referee: Referee) => Rig,
  scripts: Readonly<Record<string, (rig: Rig, subject: Subject) => Promise<void>>>,
): readonly Check<Subject>[] {
  return Object.entries(scripts).map(([name, script]) => ({
    name,
    async run(subject, { timeoutMs = DEFAULT_TIMEOUT_MS } = {}) {
      const referee = new Referee(timeoutMs);
      try {
        await referee.judge(async () => script(makeRig(subject, referee), subject));
      } catch (cause) {
        throw new Error(`The adapter breaks the rule "${name}": ${messageOf(cause)}`, { cause });
      }
    },
  }));
}

export function demand(holds: boolean, breach: string): asserts holds {
  if (!holds) throw new Error(breach);
}

export function demandEqual(what: string, actual: unknown, expected: unknown): void {
  if (isDeepStrictEqual(actual, expected)) return;
  const show = (value: unknown): string => inspect(value, { breakLength: Infinity, maxArrayLength: 12 });
  throw new Error(`${what}: expected ${show(expected)}, got ${show(actual)}`);
}
