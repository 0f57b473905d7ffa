import type { XPaxosError } from '@xpaxos/core';
import { checkChain, numbersOf } from '@xpaxos/sim/checkers/chain';
import { History, type Call } from '@xpaxos/sim/checkers/history';
import { Violation } from '@xpaxos/sim/checkers/violation';
import type { Chains } from '../load/machine.ts';

/** The calls on one chain, as their callers saw them. */
export class Account {
  readonly name: string;
  readonly history: History = new History();

  constructor(name: string) {
    this.name = name;
  }

  /** Returns the function that takes the outcome. */
  begin(kind: Call['kind'], argument: string): (outcome: string | XPaxosError) => void {
    const { history } = this;
    const call = history.begin({ kind, name: kind === 'command' ? 'append' : 'read', argument }, undefined);
    return (outcome) =>
      typeof outcome === 'string'
        ? history.settle(call, outcome, undefined)
        : history.settle(call, undefined, outcome);
  }
}

/** All that is kept of a chain once it is checked. */
interface Balance {
  readonly length: number;
  readonly last: number;
  /** The appends that were, or may yet be, applied. */
  readonly most: number;
}

/**
 * A history is linearizable exactly if its part for each object is (Herlihy and Wing's locality). So each chain is
 * checked alone and then forgotten, and memory does not grow with the calls made.
 */
export class Ledger {
  checkedCalls = 0;
  /** The history that broke a check. */
  offending: readonly Call[] | undefined;
  private readonly balances = new Map<string, Balance>();
  private opened = 0;

  open(): Account {
    return new Account(`chain${this.opened++}`);
  }

  /** Its last call must be a read that was answered. */
  close({ name, history: { calls } }: Account): void {
    const violation = checkChain(calls);
    if (violation) {
      this.offending ??= calls;
      violation.message += `, in ${name}`;
      throw violation;
    }
    const [length, last] = numbersOf(calls.at(-1)!.value);
    const appends = calls.filter(({ kind, error }) => kind === 'command' && error?.outcome !== 'not-applied');
    this.balances.set(name, { length, last, most: appends.length });
    this.checkedCalls += calls.length;
  }

  /** Finds what was lost or repeated in a chain after it was closed. */
  audit(chains: Chains): void {
    for (const [name, { length, last, most }] of this.balances) {
      const found = chains[name] ?? { length: 0, last };
      if (found.length < length || (found.length === length && found.last !== last)) {
        throw new Violation(
          'durability',
          `${name} no longer holds the ${length} appends that were read from it`,
        );
      }
      if (found.length > most) {
        throw new Violation('exactly-once', `${name} holds ${found.length} appends, but ${most} were made`);
      }
    }
  }
}
