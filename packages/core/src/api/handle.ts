import { MAX_TIMER_MS } from '../system-clock.ts';
import { DEFAULT_TIMEOUT_MS } from '../client/call.ts';
import { isRead } from '../client/check-reply.ts';
import type { Source } from '../client/source.ts';
import { XPaxosError } from '../errors.ts';
import type { Transport } from '../ports.ts';
import { CALL_OPTIONS, submitNoop } from './calls.ts';
import { toFault } from './faults.ts';
import { membershipOf } from './members/membership.ts';
import type { Membership } from './members/types.ts';
import { badOption, checkOptions } from './options.ts';
import { clusterStatus, grantPardon } from './status.ts';
import type { CallOptions, ClusterStatus, Events, Handle } from './types.ts';
import { within } from './waiting.ts';

const STATUS_TIMEOUT_MS = 3000;

export interface HandleParts {
  readonly source: Source;
  readonly transport: Pick<Transport, 'check'>;
  /** Stops the client or replica and releases its adapters. */
  readonly release: () => Promise<void>;
}

function timeoutOf(options: CallOptions | undefined, usualMs: number): number {
  checkOptions(options, CALL_OPTIONS);
  return Math.min(options?.timeoutMs ?? usualMs, MAX_TIMER_MS);
}

/** What every handle has: promises and events over a client or a replica. */
export class BaseHandle implements Handle {
  readonly closed: Promise<XPaxosError | undefined>;
  readonly members: Membership;
  readonly #parts: HandleParts;
  readonly #listeners: { [Name in keyof Events]: Set<(event: Events[Name]) => void> } = {
    members: new Set(),
    view: new Set(),
    fault: new Set(),
    receipt: new Set(),
  };
  #closing: Promise<void> | undefined;
  #onClosed!: (reason: XPaxosError | undefined) => void;

  constructor(parts: HandleParts) {
    const { core } = (this.#parts = parts).source;
    this.closed = new Promise((resolve) => (this.#onClosed = resolve));
    this.members = membershipOf(core, (cluster) => parts.transport.check?.(cluster));
    core.listeners.add({
      epochBegan: () => this.#emit('members', core.options.verifier.roster.file),
      viewStarted: (view) => {
        const { roster } = core.options.verifier;
        const group = roster.group(view).members.map((member) => roster.nameOf(member));
        this.#emit('view', { epoch: roster.epoch, view, primary: group[0]!, group });
      },
      fault: (evidence) => this.#emit('fault', toFault(core.options.verifier.roster, evidence)),
      verified: (reply) => {
        if (this.#listeners.receipt.size === 0) return;
        const { view, position, head, statements } = reply.receipt;
        const signers = statements
          .map((statement) => core.options.verifier.roster.signerOf(statement))
          .sort();
        this.#emit('receipt', { kind: isRead(reply) ? 'read' : 'write', view, position, head, signers });
      },
    });
  }

  async ready(options?: CallOptions): Promise<void> {
    checkOptions(options, CALL_OPTIONS);
    const { core, local } = this.#parts.source;
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options ?? {};
    const { clock } = core.options;
    const deadline = clock.monotonic() + timeoutMs;
    const position = await submitNoop(core.calls, 'ready', options);
    if (!local) return;
    const explain = (): string => 'The cluster commits, but this replica has not caught up. Wait again.';
    await within<undefined>(
      core,
      { timeoutMs: Math.ceil(deadline - clock.monotonic()), signal, explain },
      (done) => local.whenApplied(position, () => done(undefined)),
    );
  }

  async status(options?: CallOptions): Promise<ClusterStatus> {
    return clusterStatus(this.#parts.source.core, timeoutOf(options, STATUS_TIMEOUT_MS), options?.signal);
  }

  async pardon(replica: string, options?: CallOptions): Promise<void> {
    return grantPardon(
      this.#parts.source.core,
      replica,
      timeoutOf(options, DEFAULT_TIMEOUT_MS),
      options?.signal,
    );
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    if (!Object.hasOwn(this.#listeners, name)) {
      throw new XPaxosError(
        'BAD_CONFIG',
        `There is no event ${JSON.stringify(name)}. Listen to "members", "view", "fault" or "receipt".`,
      );
    }
    if (typeof listener !== 'function') throw badOption('listener', 'a function');
    this.#listeners[name].add(listener);
    return () => this.#listeners[name].delete(listener);
  }

  close(): Promise<void> {
    return BaseHandle.stop(this, undefined);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Static, so that it is not among the methods that the application sees. */
  static stop(handle: BaseHandle, reason: XPaxosError | undefined): Promise<void> {
    return (handle.#closing ??= handle.#parts.release().finally(() => handle.#onClosed(reason)));
  }

  /** Listeners run later, so that one which throws cannot break off a step of the protocol. */
  #emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.#listeners[name])
      this.#parts.source.core.options.clock.defer(() => listener(event));
  }
}
