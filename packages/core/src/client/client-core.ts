import { XPaxosError } from '../errors.ts';
import { encodeOperation, OperationKind } from '../machine/operations.ts';
import type { Callback, Clock, Signer } from '../ports.ts';
import { proves } from '../protocol/check-evidence.ts';
import { Docket } from '../protocol/docket.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Bundle } from '../wire/bundle.ts';
import { decode } from '../wire/codec.ts';
import type { Evidence } from '../wire/evidence.ts';
import type { ClientMessage, MessageOf, ReplicaMessage } from '../wire/messages.ts';
import { answer, describeMachine, leafHash, rootOf, runningHash, type MachineId } from '../wire/results.ts';
import type { Verifier } from '../wire/verifier.ts';
import { failCall, type Call } from './call.ts';
import { CallQueue } from './call-queue.ts';
import { Router } from './router.ts';
import { Session } from './session.ts';

export const MAX_QUEUED_BYTES = 256 * 2 ** 20;
export const MAX_QUEUED_CALLS = 1_000_000;
const MAX_RETRY_DOUBLINGS = 3;
/** Deadlines are checked in sweeps, since a timer for each call would cost more than the call. */
const SWEEP_GAP_MS = 10;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface ClientOptions {
  readonly signer: Signer;
  readonly verifier: Verifier;
  readonly clock: Clock;
  readonly send: (to: readonly ReplicaIndex[], message: ClientMessage) => void;
  /** If given, calls fail unless the cluster runs this machine. */
  readonly machine?: Pick<MachineId, 'name'> & Partial<MachineId>;
}

export interface ClientListener {
  viewStarted(view: number): void;
  /** A link changed, or a status came. */
  heard(replica: ReplicaIndex, status: MessageOf<'status'> | undefined): void;
  /** New evidence, which has been checked. */
  fault(evidence: Evidence): void;
  closed(): void;
}

/** Gets calls executed exactly once, through any view change, and accepts a result only with its receipt. */
export class ClientCore {
  readonly options: ClientOptions;
  readonly router: Router;
  readonly listeners = new Set<Partial<ClientListener>>();
  closedBy: XPaxosError | undefined;
  private readonly queue = new CallQueue();
  private readonly docket = new Docket();
  private session: Session;
  private isFlushDue = false;
  private retries = 0;
  private retryAt = Infinity;
  private sweepAt = Infinity;
  private timer: { readonly at: number; readonly cancel: () => void } | undefined;

  constructor(options: ClientOptions) {
    this.options = options;
    this.router = new Router(options.verifier.roster);
    this.session = new Session(options.signer, options.verifier);
  }

  /** Throws if the call is refused outright. Otherwise exactly one callback is made, later. */
  submit(
    name: string,
    operation: Uint8Array,
    timeoutMs: number,
    resolve: Call['resolve'],
    reject: Call['reject'],
  ): Call {
    this.admit(name, operation);
    const { clock } = this.options;
    const deadline = clock.monotonic() + timeoutMs;
    const call = { name, operation, timeoutMs, deadline, resolve, reject, isSent: false, isSettled: false };
    this.queue.push(call);
    this.sweepAt = Math.min(this.sweepAt, deadline);
    this.requestFlush();
    return call;
  }

  /** Calls back with the position of its receipt. */
  commitNoop(timeoutMs: number, done: Callback<number>): Call | undefined {
    const reject = done as Call['reject'];
    try {
      const operation = encodeOperation(OperationKind.noop, '', undefined);
      return this.submit('a no-op', operation, timeoutMs, (_, position) => done(position), reject);
    } catch (error) {
      reject(error as XPaxosError);
      return undefined;
    }
  }

  linkUp(replica: ReplicaIndex): void {
    this.router.linkUp(replica);
    if (this.router.targets.includes(replica)) this.send([replica], this.session.unanswered);
    for (const listener of this.listeners) listener.heard?.(replica, undefined);
  }

  linkDown(replica: ReplicaIndex, reason: XPaxosError | undefined): void {
    this.router.linkDown(replica, reason);
    const { refusal } = this.router;
    if (refusal) this.failAll(refusal);
    for (const listener of this.listeners) listener.heard?.(replica, undefined);
  }

  receive(from: ReplicaIndex, message: ReplicaMessage): void {
    if (this.closedBy) return;
    switch (message.type) {
      case 'reply':
        return this.receiveReply(message);
      case 'view-started':
        if (this.router.claimed(from, message.view)) this.viewMoved();
        return;
      case 'fault':
        return this.receiveEvidence(message.evidence);
      case 'status':
        for (const listener of this.listeners) listener.heard?.(from, message);
        return;
      case 'hello': {
        const { roster } = this.options.verifier;
        if (message.fingerprint === roster.fingerprint) return;
        const problem = `The cluster file differs from that of ${roster.nameOf(from)} in ids, keys or size limits. Use a copy of the replicas' file.`;
        return this.linkDown(from, new XPaxosError('BAD_CONFIG', problem));
      }
    }
  }

  close(reason: XPaxosError): void {
    if (this.closedBy) return;
    this.closedBy = reason;
    const farewell = this.session.farewell();
    if (farewell) this.send(this.router.targets, [farewell]);
    this.timer?.cancel();
    this.failAll(reason);
    for (const listener of this.listeners) listener.closed?.();
  }

  private admit(name: string, { length }: Uint8Array): void {
    const { maxOperationBytes } = this.options.verifier.roster.cluster;
    if (this.closedBy) throw this.closedBy;
    if (length > maxOperationBytes) {
      throw new XPaxosError(
        'TOO_LARGE',
        `The call to ${JSON.stringify(name)} is ${length} bytes, and maxOperationBytes is ${maxOperationBytes}. Split it up.`,
      );
    }
    if (this.queue.length >= MAX_QUEUED_CALLS || this.queue.bytes + length > MAX_QUEUED_BYTES) {
      throw new XPaxosError(
        'OVERLOADED',
        `${this.queue.length} calls (${this.queue.bytes} bytes) are already waiting. Await some before making more.`,
      );
    }
  }

  private requestFlush(): void {
    if (this.isFlushDue) return;
    this.isFlushDue = true;
    this.options.clock.defer(() => {
      this.isFlushDue = false;
      if (!this.closedBy) this.flush();
    });
  }

  private flush(): void {
    const { refusal } = this.router;
    if (refusal) return this.failAll(refusal);
    if (this.session.isIdle) this.restartRetries();
    for (let bundle; (bundle = this.session.nextBundle(this.queue));)
      this.send(this.router.targets, [bundle]);
    this.schedule();
  }

  private send(to: readonly ReplicaIndex[], bundles: readonly Bundle[]): void {
    for (const bundle of bundles) this.options.send(to, { type: 'request', bundle });
  }

  private viewMoved(): void {
    this.restartRetries();
    this.send(this.router.targets, this.session.unanswered);
    this.schedule();
    for (const listener of this.listeners) listener.viewStarted?.(this.router.view);
  }

  private receiveEvidence(evidence: Evidence): void {
    if (!this.docket.isNewEvidence(evidence) || !proves(this.options.verifier, evidence)) return;
    this.docket.file(evidence);
    for (const listener of this.listeners) listener.fault?.(evidence);
  }

  private receiveReply(reply: MessageOf<'reply'>): void {
    const { verifier, machine } = this.options;
    const { crypto } = verifier;
    const { receipt } = reply;
    if (!this.session.awaits(reply.bundle)) return;
    const root = rootOf(crypto, leafHash(crypto, reply.bundle, reply.answer), reply.path);
    if (runningHash(crypto, reply.previous, receipt.head, root) !== receipt.digest) return;
    if (!verifier.receipt(receipt)) return;

    const certified = decode(answer, reply.answer, crypto);
    // Answers to later bundles, and deferrals, must not put off asking the followers about the oldest.
    if (certified.type !== 'deferred' && this.session.unanswered[0]?.digest === reply.bundle)
      this.restartRetries();
    const running = certified.type === 'opened' ? certified.machine : undefined;
    if (
      running &&
      machine &&
      (running.name !== machine.name || running.version !== (machine.version ?? running.version))
    ) {
      const problem = `The cluster runs the machine ${describeMachine(running)}, not the one given. Check the cluster file and the machine.`;
      this.failAll(new XPaxosError('MACHINE_MISMATCH', problem));
    } else if (certified.type === 'no-session' || certified.type === 'stale') {
      const problem =
        'Newer sessions of the same key pushed out this one or its results. Check whether the call took effect, then go on: the next call opens a new session.';
      this.failAll(new XPaxosError('SESSION_EXPIRED', problem));
    } else this.session.settle(reply.bundle, certified, receipt.position);

    if (this.router.proven(receipt.view)) this.viewMoved();
    this.requestFlush();
  }

  private failAll(error: XPaxosError): void {
    const calls = [...this.session.calls, ...this.queue.take(Infinity, Infinity)];
    if (!this.session.isIdle) this.session = new Session(this.options.signer, this.options.verifier);
    for (const call of calls) failCall(call, error);
  }

  private restartRetries(): void {
    this.retries = 0;
    this.postponeRetry();
  }

  private postponeRetry(): void {
    const { clock, verifier } = this.options;
    const wait = 2 * verifier.roster.cluster.deltaMs * 2 ** Math.min(this.retries, MAX_RETRY_DOUBLINGS);
    this.retryAt = clock.monotonic() + wait;
  }

  /** Holds no timer while idle. */
  private schedule(): void {
    const { clock } = this.options;
    const isIdle = this.session.isIdle && this.queue.length === 0;
    if (isIdle) this.sweepAt = Infinity;
    const at = isIdle || this.closedBy ? Infinity : Math.min(this.retryAt, this.sweepAt);
    if (at !== Infinity && this.timer && this.timer.at <= at) return;
    this.timer?.cancel();
    const ms = Math.min(Math.max(1, Math.ceil(at - clock.monotonic())), MAX_TIMER_MS);
    // After a pause, replies that are waiting come before any timeout.
    this.timer =
      at === Infinity ? undefined : { at, cancel: clock.after(ms, () => clock.defer(() => this.wake())) };
  }

  private wake(): void {
    if (this.closedBy) return;
    const now = this.options.clock.monotonic();
    this.timer?.cancel();
    this.timer = undefined;
    if (now >= this.sweepAt) this.sweep(now);
    // Only silence counts: under overload answers keep coming, and repeats would add to the load.
    if (now >= this.retryAt) {
      this.retries++;
      this.postponeRetry();
      this.send(this.router.reachable, this.session.unanswered);
    }
    this.schedule();
  }

  /** A call that was sent stays in its bundle after it times out, since later ones are numbered behind it. */
  private sweep(now: number): void {
    const diagnosis = this.router.diagnose();
    const calls = [...this.session.calls, ...this.queue.all()];
    this.sweepAt = Infinity;
    for (const call of calls) {
      if (call.isSettled) continue;
      if (call.deadline > now)
        this.sweepAt = Math.min(this.sweepAt, Math.max(call.deadline, now + SWEEP_GAP_MS));
      else
        failCall(call, { code: 'TIMEOUT', message: `No result within ${call.timeoutMs} ms. ${diagnosis}` });
    }
    this.queue.dropSettled();
  }
}
