import { failCall } from '../client/call.ts';
import type { ClientCore, ClientListener } from '../client/client-core.ts';
import { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import { OperationKind } from '../machine/operations.ts';
import { aborted, callsOf, onAbort, timeoutOf } from './calls.ts';
import { toFault } from './faults.ts';
import { clusterStatus, grantPardon } from './status.ts';
import type { CallOptions, Calls, Client, ClusterStatus, Events } from './types.ts';

const STATUS_TIMEOUT_MS = 3000;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface HandleParts {
  readonly core: ClientCore;
  /** Stops the client or replica and releases its adapters. */
  readonly release: () => Promise<void>;
  /** For a replica: calls back once it has applied a position, and returns a function that gives up. */
  readonly whenApplied?: (position: number, reached: () => void) => () => void;
}

/** What the application holds: promises and events over a client or a replica. */
export class Handle<Machine extends AnyMachine> implements Client<Machine> {
  readonly commands: Calls<Machine['commands']>;
  readonly queries: Calls<Machine['queries']>;
  readonly closed: Promise<XPaxosError | undefined>;
  readonly #parts: HandleParts;
  readonly #listeners: { [Name in keyof Events]: Set<(event: Events[Name]) => void> } = {
    view: new Set(),
    fault: new Set(),
  };
  #closing: Promise<void> | undefined;
  #onClosed!: (reason: XPaxosError | undefined) => void;

  constructor(parts: HandleParts) {
    const { core } = (this.#parts = parts);
    const { roster } = core.options.verifier;
    this.commands = callsOf(core, OperationKind.command) as this['commands'];
    this.queries = callsOf(core, OperationKind.query) as this['queries'];
    this.closed = new Promise((resolve) => (this.#onClosed = resolve));
    core.listeners.add({
      viewStarted: (view) => {
        const group = roster.group(view).members.map((member) => roster.nameOf(member));
        this.#emit('view', { view, primary: group[0]!, group });
      },
      fault: (evidence) => this.#emit('fault', toFault(roster, evidence)),
    });
  }

  ready(options?: CallOptions): Promise<void> {
    const { core, whenApplied } = this.#parts;
    const cleanups: (() => void)[] = [];
    return new Promise<void>((resolve, reject) => {
      const timeoutMs = timeoutOf(options);
      const { clock } = core.options;
      const deadline = clock.monotonic() + timeoutMs;
      const call = core.commitNoop(timeoutMs, (position) => {
        if (position instanceof XPaxosError) return reject(position);
        if (!whenApplied) return resolve();
        const behind = `The cluster commits, but this replica had not caught up within ${timeoutMs} ms. Wait again.`;
        const remaining = Math.min(deadline - clock.monotonic(), MAX_TIMER_MS);
        cleanups.push(clock.after(remaining, () => reject(new XPaxosError('TIMEOUT', behind))));
        cleanups.push(whenApplied(position, resolve));
      });
      const listener: Partial<ClientListener> = { closed: () => reject(core.closedBy!) };
      core.listeners.add(listener);
      cleanups.push(() => core.listeners.delete(listener));
      const signal = options?.signal;
      if (!signal || !call) return;
      cleanups.push(
        onAbort(signal, () => {
          failCall(call, aborted(signal));
          reject(aborted(signal));
        }),
      );
    }).finally(() => cleanups.forEach((cleanup) => cleanup()));
  }

  async status(options?: CallOptions): Promise<ClusterStatus> {
    return clusterStatus(this.#parts.core, Math.min(timeoutOf(options, STATUS_TIMEOUT_MS), MAX_TIMER_MS));
  }

  async pardon(replica: string, options?: CallOptions): Promise<void> {
    return grantPardon(this.#parts.core, replica, Math.min(timeoutOf(options), MAX_TIMER_MS));
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    if (!Object.hasOwn(this.#listeners, name)) {
      throw new XPaxosError(
        'BAD_CONFIG',
        `There is no event ${JSON.stringify(name)}. Listen to "view" or "fault".`,
      );
    }
    this.#listeners[name].add(listener);
    return () => this.#listeners[name].delete(listener);
  }

  close(): Promise<void> {
    return Handle.stop(this, undefined);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Static, so that it is not among the methods that the application sees. */
  static stop<M extends AnyMachine>(handle: Handle<M>, reason: XPaxosError | undefined): Promise<void> {
    return (handle.#closing ??= handle.#parts.release().finally(() => handle.#onClosed(reason)));
  }

  /** Listeners run later, so that one which throws cannot break off a step of the protocol. */
  #emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.#listeners[name]) this.#parts.core.options.clock.defer(() => listener(event));
  }
}
