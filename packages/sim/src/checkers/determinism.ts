import type { AnyMachine } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { Random } from '../world/random.ts';
import { fingerprint, wrapHandlers } from './observed-machine.ts';
import { ADVICE } from './order.ts';
import { Violation } from './violation.ts';

/** The replica whose machine is watched. */
export interface Watched {
  readonly name: string;
  /** The number of steps that its state stands for, which jumps when it loads a checkpoint. */
  place(): number;
  /** Whether its steps are compared. */
  counts(): boolean;
}

/** A count of commands, or what else tells one run of the machine from the others. */
type Place = number | string;

const CENTURY_MS = 100 * 365 * 24 * 3600 * 1000;

/**
 * Replicas in one process share a clock and run within the same millisecond, which would hide a machine's use of it.
 * So while a machine runs, clocks and `Math.random` give each call another value, and states are compared as well.
 */
export class DeterminismChecker {
  private readonly random = new Random(0);
  private readonly report: (violation: Violation) => void;
  /** A hash of what each step answered and left behind. */
  private readonly agreed = new Map<Place, string>();
  private readonly used = new Set<string>();

  constructor(report: (violation: Violation) => void) {
    this.report = report;
  }

  watch(replica: Watched, machine: AnyMachine): AnyMachine {
    const check = (place: Place, name: string, state: unknown, result: unknown): void => {
      if (replica.counts())
        this.compare(replica.name, place, name, `${fingerprint(state)} ${fingerprint(result)}`);
    };
    const initial = (): unknown => {
      const state = this.unsettled(machine.initial);
      check('initial', 'initial', state, undefined);
      return state;
    };
    return wrapHandlers({ ...machine, initial }, (name, handler, kind) => (state, argument, context) => {
      const asked = kind === 'query' && JSON.stringify([name, fingerprint(argument), context]);
      let result: unknown;
      try {
        return (result = this.unsettled(() => handler(state, argument, context)));
      } finally {
        check(asked || replica.place(), name, state, result);
      }
    });
  }

  private compare(replica: string, place: Place, name: string, left: string): void {
    const digest = nativeCrypto.hash(left);
    if (!this.agreed.has(place)) this.agreed.set(place, digest);
    if (this.agreed.get(place) === digest) return;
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
