import { Rejection, XPaxosError } from '../errors.ts';
import { ResultKind, type Result } from '../machine/operations.ts';
import type { Callback, Hash } from '../ports.ts';
import { DEFAULT_TIMEOUT_MS, errorOf, failCall } from './call.ts';
import type { ClientCore } from './client-core.ts';
import { waitFor, type Cancel, type Flow } from './flow.ts';
import type { PageName } from './page-fetcher.ts';

/** Agreed time moves with no entry to show it, and word of a change can be lost. */
const POLL_IN_DELTAS = 4;
const PASSING = ['TIMEOUT', 'OVERLOADED', 'SESSION_EXPIRED'];

/** What a replica offers the application that embeds it. */
export interface LocalAccess {
  whenApplied(position: number, reached: () => void): Cancel;
  /** Waits until `after` is applied. */
  query(operation: Uint8Array, after: number, done: (result: Result, position: number) => void): Cancel;
  page(hash: Hash, done: (page: Uint8Array | undefined) => void): void;
}

export interface Query {
  readonly name: string;
  readonly operation: Uint8Array;
  /** Whether a replica may answer from its own state. A client has none, and always asks the cluster. */
  readonly mayBeLocal: boolean;
  /** Whether it comes after the calls that the handle has made so far. */
  readonly followsCalls: boolean;
}

export interface Answered<T = unknown> {
  readonly value: T;
  readonly position: number;
}

/** Where a handle's readers get their answers: from its own replica if it has one, or else from the cluster. */
export class Source {
  readonly core: ClientCore;
  readonly local: LocalAccess | undefined;

  constructor(core: ClientCore, local?: LocalAccess) {
    this.core = core;
    this.local = local;
  }

  /** For a replica. It never gives less than the handle has seen. */
  askLocally({ name, operation, followsCalls }: Query, done: Callback<Answered>): Cancel {
    let cancel: Cancel | undefined;
    const ask = (): void => {
      cancel = this.local!.query(operation, this.core.position, (result, position) =>
        done(result[0] === ResultKind.returned ? { value: result[1], position } : errorOf(name, result)),
      );
    };
    if (!followsCalls) ask();
    const stopWaiting = followsCalls ? this.core.calls.afterWrites(ask) : undefined;
    return () => (cancel ?? stopWaiting)?.();
  }

  /** Asks again for as long as the cluster does not answer. */
  *ask<T>(query: Query): Flow<never, Answered<T>> {
    for (;;) {
      const answered = yield* waitFor<Answered | XPaxosError<string>>((done) =>
        query.mayBeLocal && this.local ? this.askLocally(query, done) : this.askCluster(query, done),
      );
      if (!(answered instanceof XPaxosError)) return answered as Answered<T>;
      if (answered instanceof Rejection || !PASSING.includes(answered.code)) throw answered;
      yield* this.pause();
    }
  }

  /** Until the state may differ from that at `position`. */
  *awaitChange(position: number): Flow<never> {
    const { core, local } = this;
    const { clock, verifier } = core.options;
    yield (resume) => {
      const cancels = [
        local ? local.whenApplied(position + 1, resume) : core.news.whenChanged(position, resume),
        clock.after(POLL_IN_DELTAS * verifier.roster.cluster.deltaMs, resume),
      ];
      return () => cancels.forEach((cancel) => cancel());
    };
  }

  *pause(): Flow<never> {
    const { clock, verifier } = this.core.options;
    yield (resume) => clock.after(verifier.roster.cluster.deltaMs, resume);
  }

  /** Gives undefined if no replica has it. */
  page(name: PageName, done: (page: Uint8Array | undefined) => void): Cancel {
    const { core, local } = this;
    if (!local) return core.pages.fetch(name, done);
    let cancel: Cancel | undefined;
    let isWanted = true;
    local.page(name.hash, (page) => {
      if (isWanted && page) done(page);
      else if (isWanted) cancel = core.pages.fetch(name, done);
    });
    return () => {
      isWanted = false;
      cancel?.();
    };
  }

  private askCluster({ name, operation, followsCalls }: Query, done: Callback<Answered>): Cancel {
    const lane = followsCalls ? this.core.calls : this.core.streams;
    const refusal = lane.refusalOf(name, operation);
    if (refusal) {
      done(refusal);
      return () => undefined;
    }
    const resolve = (value: unknown, position: number): void => done({ value, position });
    const call = lane.submit(name, operation, DEFAULT_TIMEOUT_MS, resolve, done as (error: unknown) => void);
    return () => failCall(call, { code: 'ABORTED', message: 'The reader has left.' });
  }
}
