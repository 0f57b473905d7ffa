import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '@xpaxos/sim/world/random';
import type { Account, Ledger } from '../checks/ledger.ts';
import type { Callers } from './callers.ts';

const TICK_MS = 25;
const CALLS_PER_TICK = 6;
const MAX_UNDER_WAY = 600;
const TICKS_PER_CHAIN = 400;

/**
 * A steady flow of calls, which moves on to a new chain every ten seconds. The one before stays in use for as long
 * again, so that no moment is a seam at which a loss could hide.
 */
export class Load {
  private readonly callers: Callers;
  private readonly ledger: Ledger;
  private readonly random: Random;
  private readonly onError: (error: unknown) => void;
  private readonly underWay = new Map<Promise<unknown>, Account>();
  private readonly closing = new Set<Promise<unknown>>();
  private readonly timer: NodeJS.Timeout;
  private previous: Account;
  private ticks = 0;
  current: Account;

  constructor(callers: Callers, ledger: Ledger, random: Random, onError: (error: unknown) => void) {
    this.callers = callers;
    this.ledger = ledger;
    this.random = random;
    this.onError = onError;
    this.previous = ledger.open();
    this.current = ledger.open();
    this.timer = setInterval(() => this.tick(), TICK_MS);
  }

  /** Says whether a command and a query were answered for each client. */
  async servesEveryClient(): Promise<boolean> {
    const { callers, current } = this;
    const calls = callers.clients.flatMap((client) =>
      (['command', 'query'] as const).map((kind) => this.track(current, callers.call(kind, current, client))),
    );
    return (await Promise.all(calls)).every(Boolean);
  }

  /** Resolves once every call has been checked. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([...this.closing, this.close(this.previous), this.close(this.current)]);
  }

  private tick(): void {
    const { callers, random } = this;
    if (++this.ticks % TICKS_PER_CHAIN === 0) {
      const closing: Promise<unknown> = this.close(this.previous).then(
        () => this.closing.delete(closing),
        this.onError,
      );
      this.closing.add(closing);
      [this.previous, this.current] = [this.current, this.ledger.open()];
    }
    for (let made = 0; made < CALLS_PER_TICK && this.underWay.size < MAX_UNDER_WAY; made++) {
      const account = random.chance(0.85) ? this.current : this.previous;
      const kind = random.pick(['command', 'command', 'query', 'query', 'with id'] as const);
      const call = kind === 'with id' ? callers.callWithId(account) : callers.call(kind, account);
      void this.track<unknown>(account, call);
    }
  }

  private track<Result>(account: Account, call: Promise<Result>): Promise<Result> {
    this.underWay.set(call, account);
    call.then(() => this.underWay.delete(call), this.onError);
    return call;
  }

  private async close(account: Account): Promise<void> {
    await Promise.all([...this.underWay].filter(([, each]) => each === account).map(([call]) => call));
    // Only a read after the last append can show that one lost.
    while (!(await this.callers.call('query', account))) await sleep(TICK_MS);
    this.ledger.close(account);
  }
}
