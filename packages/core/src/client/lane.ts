import { XPaxosError } from '../errors.ts';
import { kindIn, OperationKind } from '../machine/operations.ts';
import { versionsOf } from '../machine/versions.ts';
import type { Hash } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Bundle } from '../wire/bundle.ts';
import { describeMachine, type Answer } from '../wire/results.ts';
import { Alarm } from './alarm.ts';
import { Call, failCall } from './call.ts';
import { batchLimitsOf, CallQueue, type BatchLimits } from './call-queue.ts';
import { isRead, type Reply } from './check-reply.ts';
import type { ClientOptions } from './client-core.ts';
import type { Cancel } from './flow.ts';
import { Reader } from './reader.ts';
import type { Router } from './router.ts';
import { Session } from './session.ts';

const MAX_QUEUED_BYTES = 256 * 2 ** 20;
const MAX_QUEUED_CALLS = 1_000_000;
const MAX_RETRY_DOUBLINGS = 3;
/** Deadlines are checked in sweeps, since a timer for each call would cost more than the call. */
const SWEEP_GAP_MS = 10;

/**
 * Gets calls executed in the order that they were made, each command exactly once. Queries go round the log when
 * no command is among them; the two ways are never in use at once, which is what keeps the order.
 */
export class Lane {
  closedBy: XPaxosError | undefined;
  private readonly options: ClientOptions;
  private readonly router: Router;
  private readonly limits: BatchLimits;
  private readonly queue = new CallQueue();
  private readonly reader: Reader;
  private readonly alarm: Alarm;
  private readonly barriers = new Set<{ readonly serial: number; readonly passed: () => void }>();
  private session: Session;
  private submitted = 0;
  private isFlushDue = false;
  private retries = 0;
  private retryAt = Infinity;
  private sweepAt = Infinity;

  constructor(options: ClientOptions, router: Router, callsPerBatch?: number) {
    const { signer, verifier, clock } = (this.options = options);
    this.router = router;
    this.limits = batchLimitsOf(verifier.roster.cluster, callsPerBatch);
    this.session = new Session(signer, verifier, this.limits, options.machine?.version);
    this.reader = new Reader(signer, verifier, this.limits, this.queue);
    this.alarm = new Alarm(clock, () => this.wake());
  }

  refusalOf(name: string, { length }: Uint8Array): XPaxosError | undefined {
    const { maxOperationBytes } = this.options.verifier.roster.cluster;
    if (this.closedBy) return this.closedBy;
    if (length > maxOperationBytes) {
      return new XPaxosError(
        'TOO_LARGE',
        `The call to ${JSON.stringify(name)} is ${length} bytes, and maxOperationBytes is ${maxOperationBytes}. Split it up.`,
      );
    }
    if (this.queue.length < MAX_QUEUED_CALLS && this.queue.bytes + length <= MAX_QUEUED_BYTES)
      return undefined;
    return new XPaxosError(
      'OVERLOADED',
      `${this.queue.length} calls (${this.queue.bytes} bytes) are already waiting. Await some before making more.`,
    );
  }

  /** Throws if the call is refused outright. Otherwise exactly one callback is made, later. */
  submit(
    name: string,
    operation: Uint8Array,
    timeoutMs: number,
    resolve: Call['resolve'],
    reject: Call['reject'],
  ): Call {
    const refusal = this.refusalOf(name, operation);
    if (refusal) throw refusal;
    const deadline = this.options.clock.monotonic() + timeoutMs;
    const call = new Call({
      serial: this.submitted++,
      name,
      operation,
      timeoutMs,
      deadline,
      resolve,
      reject,
      needsLog: kindIn(operation) !== OperationKind.query,
    });
    this.queue.push(call);
    this.sweepAt = Math.min(this.sweepAt, deadline);
    this.requestFlush();
    return call;
  }

  /** Calls back once every command made so far has settled. */
  afterWrites(passed: () => void): Cancel {
    const barrier = { serial: this.submitted, passed };
    if (this.session.isIdle && !this.queue.needsLog) passed();
    else {
      this.barriers.add(barrier);
      this.requestFlush();
    }
    return () => this.barriers.delete(barrier);
  }

  linkUp(replica: ReplicaIndex): void {
    if (this.router.targets.includes(replica)) this.resend([replica]);
  }

  viewMoved(): void {
    this.restartRetries();
    this.resend(this.router.targets);
    this.schedule();
  }

  awaits(reply: Reply): boolean {
    return isRead(reply) ? this.reader.awaits(reply) : this.session.awaits(reply.bundle);
  }

  /** For the certified answer in a reply that it `awaits`. */
  settle(reply: Reply, answer: Answer): void {
    // Answers to later bundles, and deferrals, must not put off asking the followers about the oldest.
    const isOldest = isRead(reply) || this.session.unanswered[0]?.digest === reply.bundle;
    if (isOldest && answer.type !== 'deferred') this.restartRetries();
    const failure = this.failureIn(reply, answer);
    if (answer.type === 'outdated') this.session.refusedFrom(reply.bundle);
    if (failure) this.failAll(failure);
    else if (isRead(reply)) this.reader.settle(reply, answer);
    else this.session.settle(reply, answer);
    this.requestFlush();
  }

  readFailed(request: Hash): void {
    if (!this.reader.has(request)) return;
    this.reader.fallBack();
    this.requestFlush();
  }

  close(reason: XPaxosError): void {
    this.closedBy = reason;
    const farewell = this.session.farewell();
    if (farewell) this.send(this.router.targets, [farewell]);
    this.alarm.set(Infinity);
    this.failAll(reason);
  }

  failAll(error: XPaxosError): void {
    this.reader.fallBack();
    const calls = [...this.session.calls, ...this.queue.take(Infinity, Infinity)];
    const { signer, verifier, machine } = this.options;
    if (!this.session.isIdle) this.session = new Session(signer, verifier, this.limits, machine?.version);
    for (const call of calls) failCall(call, error);
    this.passBarriers();
  }

  private get isIdle(): boolean {
    return this.session.isIdle && this.reader.isIdle;
  }

  private failureIn(reply: Reply, answer: Answer): XPaxosError | undefined {
    if (answer.type === 'no-session' || answer.type === 'stale') {
      const problem =
        'Newer sessions of the same key pushed out this one or its results. Check whether the call took effect, then go on: the next call opens a new session.';
      return new XPaxosError('SESSION_EXPIRED', problem);
    }
    if (answer.type === 'executed' && this.session.isOverrun(reply.bundle, answer.count)) {
      const problem =
        'Another holder of this key signed calls in this session. Check who has the key. The next call opens a new session.';
      return new XPaxosError('SESSION_EXPIRED', problem);
    }
    const { machine } = this.options;
    if (!machine || !('machine' in answer)) return undefined;
    const { name, version } = answer.machine;
    if (name === machine.name && (machine.version === undefined || versionsOf(machine).includes(version)))
      return undefined;
    const problem = `The cluster runs the machine ${describeMachine(answer.machine)}, not the one given. Check the cluster file and the machine.`;
    return new XPaxosError('MACHINE_MISMATCH', problem);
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
    const { queue, reader, router, session } = this;
    const { refusal } = router;
    if (refusal) return this.failAll(refusal);
    if (this.isIdle) this.restartRetries();
    // Only the primary takes reads, while any member passes a bundle on.
    const usesLog = (): boolean => queue.needsLog || router.isPrimaryLost;
    for (let bundle; (bundle = session.nextBundle(reader.isIdle && usesLog() ? queue : undefined));)
      this.send(router.targets, [bundle]);
    for (let request; session.isIdle && !usesLog() && (request = reader.next());)
      this.options.send(router.targets, { type: 'read', request });
    this.passBarriers();
    this.schedule();
  }

  private send(to: readonly ReplicaIndex[], bundles: readonly Bundle[]): void {
    for (const bundle of bundles) this.options.send(to, { type: 'request', bundle });
  }

  private resend(to: readonly ReplicaIndex[]): void {
    this.send(to, this.session.unanswered);
    for (const request of this.reader.unanswered) this.options.send(to, { type: 'read', request });
  }

  private passBarriers(): void {
    if (this.barriers.size === 0) return;
    const isOpen = ({ operation, isSettled }: Call): boolean =>
      !isSettled && kindIn(operation) === OperationKind.command;
    const oldest = (this.session.calls.find(isOpen) ?? this.queue.find(isOpen))?.serial ?? Infinity;
    for (const barrier of this.barriers) {
      if (barrier.serial > oldest) return;
      this.barriers.delete(barrier);
      barrier.passed();
    }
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
    const isIdle = this.isIdle && this.queue.length === 0;
    if (isIdle) this.sweepAt = Infinity;
    this.alarm.set(isIdle || this.closedBy ? Infinity : Math.min(this.retryAt, this.sweepAt));
  }

  private wake(): void {
    if (this.closedBy) return;
    const now = this.options.clock.monotonic();
    if (now >= this.sweepAt) this.sweep(now);
    // Only silence counts: under overload answers keep coming, and repeats would add to the load.
    if (now >= this.retryAt) {
      this.retries++;
      this.postponeRetry();
      this.reader.fallBack();
      this.send(this.router.reachable, this.session.unanswered);
    }
    this.flush();
  }

  /** A call that was sent stays in its bundle after it times out, since later ones are numbered behind it. */
  private sweep(now: number): void {
    let failure: Pick<XPaxosError, 'code' | 'message'> | undefined;
    const calls = [...this.session.calls, ...this.reader.calls, ...this.queue.all()];
    this.sweepAt = Infinity;
    for (const call of calls) {
      if (call.isSettled) continue;
      if (call.deadline > now) {
        this.sweepAt = Math.min(this.sweepAt, Math.max(call.deadline, now + SWEEP_GAP_MS));
        continue;
      }
      failure ??= this.router.failureSince(call.deadline - call.timeoutMs);
      failCall(call, {
        // OVERLOADED always means that nothing was applied.
        code: call.isSent ? 'TIMEOUT' : failure.code,
        message: `No result for ${JSON.stringify(call.name)} within ${Math.ceil(call.timeoutMs)} ms. ${failure.message}`,
      });
    }
    this.queue.dropSettled();
  }
}
