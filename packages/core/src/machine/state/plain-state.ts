import { invariant, XPaxosError } from '../../errors.ts';
import { Adoption } from './adoption.ts';
import type { Cell } from './cell.ts';
import type { HeldState, Snapshot, StateKind } from './held-state.ts';
import { Journal } from './journal.ts';
import { Past } from './past.ts';
import { PlainRestoration } from './plain-restoration.ts';
import { PlainSnapshot } from './plain-snapshot.ts';
import { Visit } from './visit.ts';

/**
 * State made of objects, arrays, Maps, Sets, dates, bytes and primitives, with atomic commands and snapshots.
 * What an action gets from the state is good only while it runs: encode its result, and the details of what
 * it throws, inside it.
 */
export function plainState(initial: () => unknown): StateKind {
  return {
    initial: () => new PlainState(rootOf(initial(), 'initial')),
    restore: () => new PlainRestoration((root) => new PlainState(root)),
    migrate: (older, convert) =>
      older instanceof PlainState
        ? older.replace(convert)
        : new PlainState(rootOf(older.query(convert), 'migrated')),
  };
}

function checked(state: unknown, which: string): object {
  if (typeof state !== 'object' || state === null) {
    const what = state === null || state === undefined ? String(state) : `a ${typeof state}`;
    throw new XPaxosError(
      'UNSUPPORTED_VALUE',
      `The ${which} state is ${what}, which no command could change. Return an object, such as { value: 0 }.`,
    );
  }
  return state;
}

function rootOf(state: unknown, which: string): Cell {
  return new Adoption(0, () => undefined).adopt(checked(state, which), undefined);
}

class PlainState implements HeldState {
  private root: Cell;
  private past: Past | undefined = undefined;
  private epoch = 0;
  private isVisited = false;

  constructor(root: Cell) {
    this.root = root;
  }

  command<T>(action: (state: unknown) => T): T {
    return this.run(action, new Journal(this.past));
  }

  query<T>(action: (state: unknown) => T): T {
    return this.run(action, undefined);
  }

  /** A command whose result becomes the whole state. The parts that it takes over cost nothing. */
  replace(convert: (state: unknown) => unknown): this {
    this.root = this.run(
      (state, visit) => visit.adopt(checked(convert(state), 'migrated'), undefined),
      new Journal(this.past),
    );
    return this;
  }

  snapshot(): Snapshot {
    invariant(!this.past && !this.isVisited, 'a snapshot began during another, or during a handler');
    this.past = new Past(++this.epoch);
    return new PlainSnapshot(this.root, this.past, () => (this.past = undefined));
  }

  private run<T>(action: (state: unknown, visit: Visit) => T, journal: Journal | undefined): T {
    invariant(!this.isVisited, 'one handler ran inside another');
    this.isVisited = true;
    const visit = new Visit(journal);
    let result: T;
    try {
      result = action(visit.faceOf(this.root, undefined), visit);
      visit.settle();
    } catch (error) {
      journal?.undo();
      throw error;
    } finally {
      this.isVisited = false;
      visit.end();
    }
    journal?.commit();
    return result;
  }
}
