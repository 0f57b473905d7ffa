import type { AnyMachine } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { Random } from '../world/random.ts';
import { fingerprint, wrapHandlers } from './observed-machine.ts';
import { ADVICE } from './order.ts';
import { Violation } from './violation.ts';

const CENTURY_MS = 100 * 365 * 24 * 3600 * 1000;

/**
 * Replicas in one process share a clock and run within the same millisecond, which would hide a machine's use of it.
 * So while a machine runs, clocks and `Math.random` give each call another value, and states are compared as well.
 */
export class DeterminismChecker {
  private readonly random = new Random(0);
  private readonly report: (violation: Violation) => void;
  /** A hash of what each step answered and left behind. */
  private readonly agreed: string[] = [];
  private readonly used = new Set<string>();

  constructor(report: (violation: Violation) => void) {
    this.report = report;
  }

  /** For each start of a replica. Only steps for which `counts` holds are compared. */
  watch(replica: string, machine: AnyMachine, counts: () => boolean): AnyMachine {
    let place = 0;
    const check = (name: string, state: unknown, result: unknown): void => {
      if (counts()) this.compare(replica, place, name, `${fingerprint(state)} ${fingerprint(result)}`);
      place++;
    };
    const initial = (): unknown => {
      const state = this.unsettled(machine.initial);
      check('initial', state, undefined);
      return state;
    };
    return wrapHandlers({ ...machine, initial }, (name, handler) => (state, argument, context) => {
      let result: unknown;
      try {
        return (result = this.unsettled(() => handler(state, argument, context)));
      } finally {
        check(name, state, result);
      }
    });
  }

  private compare(replica: string, place: number, name: string, left: string): void {
    const digest = nativeCrypto.hash(left);
    if ((this.agreed[place] ??= digest) === digest) return;
    const cause =
      this.used.size > 0
        ? `The machine called ${[...this.used].join(' and ')}`
        : 'The machine may keep something in a module-level variable';
    const effect = `${JSON.stringify(name)} gave ${replica} another result or state than it gave before, from the same calls`;
    this.report(
      new Violation('determinism', `${effect}. ${cause}. ${ADVICE}. For the time, use context.now`),
    );
  }

  private draw(source: string, scale: number): number {
    this.used.add(source);
    return this.random.next() * scale;
  }

  private unsettled<T>(action: () => T): T {
    const [realDate, realRandom] = [Date, Math.random];
    const now = (source: string): number => Math.floor(this.draw(source, CENTURY_MS));
    globalThis.Date = new Proxy(realDate, {
      construct: (target, values: unknown[], newTarget) =>
        Reflect.construct(target, values.length > 0 ? values : [now('new Date()')], newTarget) as Date,
      get: (target, key): unknown => (key === 'now' ? () => now('Date.now()') : Reflect.get(target, key)),
    });
    Math.random = () => this.draw('Math.random()', 1);
    try {
      return action();
    } finally {
      [globalThis.Date, Math.random] = [realDate, realRandom];
    }
  }
}
