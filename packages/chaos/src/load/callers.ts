import { setTimeout as sleep } from 'node:timers/promises';
import { XPaxosError, type Client } from '@xpaxos/core';
import { pair } from '@xpaxos/sim/checkers/chain';
import { Violation } from '@xpaxos/sim/checkers/violation';
import type { Random } from '@xpaxos/sim/world/random';
import type { Account } from '../checks/ledger.ts';
import type { Recording } from '../timeline/recording.ts';
import type { ChainsMachine } from './machine.ts';

export type Caller = Client<ChainsMachine>;
type Outcome = string | XPaxosError;

/** What faults may do to a call. Any other error is the cluster's mistake. */
const EXCUSED = new Set(['TIMEOUT', 'UNREACHABLE', 'OVERLOADED', 'SESSION_EXPIRED']);
const TIMEOUTS_MS = [100, 1000, 5000, 5000];
const ATTEMPTS_WITH_ID = 4;

/** Makes single calls, and writes down what their callers saw. */
export class Callers {
  readonly clients: readonly Caller[];
  private readonly random: Random;
  private readonly recording: Recording;
  private tokens = 0;

  constructor(clients: readonly Caller[], random: Random, recording: Recording) {
    this.clients = clients;
    this.random = random;
    this.recording = recording;
  }

  /** Says whether it was answered. */
  async call(
    kind: 'command' | 'query',
    account: Account,
    client = this.random.pick(this.clients),
  ): Promise<boolean> {
    const argument = pair(this.tokens++, 0, this.random.integer(0, 500));
    const settle = account.begin(kind, argument);
    const send = kind === 'command' ? client.commands.append : client.queries.read;
    const outcome = await this.outcomeOf(send([account.name, argument], { timeoutMs: this.timeoutMs() }));
    settle(outcome);
    return typeof outcome === 'string';
  }

  /** Repeats one command through any of the clients, even once it is answered. All attempts are one call. */
  async callWithId(account: Account): Promise<void> {
    const { random } = this;
    const id = this.tokens++;
    // Results under an id are stored, so long ones fill pages.
    const argument = pair(id, random.integer(0, 4000));
    const settle = account.begin('command', argument);
    const attempt = (): Promise<Outcome> =>
      this.outcomeOf(
        random
          .pick(this.clients)
          .commands.append([account.name, argument], { id, timeoutMs: this.timeoutMs() }),
      );
    let known = await attempt();
    for (let made = 1; made < ATTEMPTS_WITH_ID && typeof known !== 'string'; made++) {
      const outcome = await attempt();
      if (typeof outcome === 'string' || outcome.outcome === 'unknown') known = outcome;
    }
    settle(known);
    if (typeof known !== 'string' || !random.chance(0.3)) return;
    await sleep(random.between(0, 1000));
    const repeated = await attempt();
    if (typeof repeated !== 'string' || repeated === known) return;
    const [first, second] = [known, repeated].map((result) => result.split(' ', 2).join(' '));
    throw new Violation('exactly-once', `id ${id} was answered "${first!}" and then "${second!}"`);
  }

  private timeoutMs(): number {
    return this.random.pick(TIMEOUTS_MS);
  }

  private async outcomeOf(call: Promise<string>): Promise<Outcome> {
    try {
      const result = await call;
      this.recording.called('answered');
      return result;
    } catch (error) {
      if (!(error instanceof XPaxosError)) throw error;
      const failure = error as XPaxosError;
      if (!EXCUSED.has(failure.code)) {
        throw new Violation('right-result', `a call failed with ${failure.code}: ${failure.message}`);
      }
      this.recording.called('failed');
      return failure;
    }
  }
}
