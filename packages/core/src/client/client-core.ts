import { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import { encodeNoop } from '../machine/operations.ts';
import type { Callback, Clock, Signer } from '../ports.ts';
import { proves } from '../protocol/check-evidence.ts';
import { Docket } from '../protocol/docket.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { Roll } from '../roll.ts';
import type { Evidence } from '../wire/evidence.ts';
import type { ClientMessage, MessageOf, ReplicaMessage } from '../wire/messages.ts';
import type { Answer } from '../wire/results.ts';
import type { Verifier } from '../wire/verifier.ts';
import type { Call } from './call.ts';
import { certifiedAnswer, type Reply } from './check-reply.ts';
import { Lane } from './lane.ts';
import { News } from './news.ts';
import { PageFetcher } from './page-fetcher.ts';
import { Router } from './router.ts';

export interface ClientOptions {
  readonly signer: Signer;
  /** For the latest epoch known. */
  verifier: Verifier;
  readonly clock: Clock;
  readonly send: (to: readonly ReplicaIndex[], message: ClientMessage) => void;
  /** If given, calls fail unless the cluster runs this machine, or one of its `previous`. */
  readonly machine?: Pick<AnyMachine, 'name'> & Partial<Pick<AnyMachine, 'version' | 'previous'>>;
}

export interface ClientListener {
  /** Indexes and views are now those of `options.verifier`. */
  epochBegan(): void;
  viewStarted(view: number): void;
  /** A link changed, or a status came. */
  heard(replica: ReplicaIndex, status: MessageOf<'status'> | undefined): void;
  /** New evidence, which has been checked. */
  fault(evidence: Evidence): void;
  verified(reply: Reply): void;
  metrics(replica: ReplicaIndex, report: string): void;
  /** Unchecked. */
  backupPart(from: ReplicaIndex, message: MessageOf<'backup-part'>): void;
}

/** Takes calls to the cluster through any view change, and accepts a result only with its receipt. */
export class ClientCore {
  readonly options: ClientOptions;
  readonly router: Router;
  /** The application's commands and queries. */
  readonly calls: Lane;
  /** The queries of tails and watches, which need not wait for those. */
  readonly streams: Lane;
  /** One query at a time, so that its reply shows nothing else and can be handed on. */
  readonly proofs: Lane;
  readonly news: News;
  readonly pages: PageFetcher;
  readonly listeners = new Set<Partial<ClientListener>>();
  readonly whenClosed = new Roll<(reason: XPaxosError) => void>();
  /** The latest that any answer was given at. */
  position = 0;
  private readonly lanes: readonly Lane[];
  private docket: Docket;

  constructor(options: ClientOptions) {
    this.options = options;
    this.docket = new Docket(options.verifier.roster.successions);
    const router = (this.router = new Router(options.verifier.roster));
    this.calls = new Lane(options, router);
    this.streams = new Lane(options, router);
    this.proofs = new Lane(options, router, 1);
    this.lanes = [this.calls, this.streams, this.proofs];
    this.news = new News(options, router);
    this.pages = new PageFetcher(options, router);
  }

  get closedBy(): XPaxosError | undefined {
    return this.calls.closedBy;
  }

  /** Calls back with the position of its receipt. */
  commitNoop(timeoutMs: number, done: Callback<number>): Call | undefined {
    const reject = done as Call['reject'];
    try {
      return this.calls.submit('no-op', encodeNoop(), timeoutMs, (_, position) => done(position), reject);
    } catch (error) {
      reject(error as XPaxosError);
      return undefined;
    }
  }

  /** What is under way is sent again once a view of the new epoch has started. */
  enterEpoch(verifier: Verifier): void {
    this.options.verifier = verifier;
    this.docket = new Docket(verifier.roster.successions, this.docket);
    this.router.enterEpoch(verifier.roster);
    this.news.enterEpoch();
    this.pages.enterEpoch();
    for (const listener of this.listeners) listener.epochBegan?.();
  }

  linkUp(replica: ReplicaIndex): void {
    this.router.linkUp(replica);
    for (const lane of this.lanes) lane.linkUp(replica);
    this.news.linkUp(replica);
    for (const listener of this.listeners) listener.heard?.(replica, undefined);
  }

  linkDown(replica: ReplicaIndex, reason: XPaxosError | undefined): void {
    this.router.linkDown(replica, reason);
    const { refusal } = this.router;
    if (refusal) for (const lane of this.lanes) lane.failAll(refusal);
    this.pages.linkDown(replica);
    for (const listener of this.listeners) listener.heard?.(replica, undefined);
  }

  receive(from: ReplicaIndex, message: ReplicaMessage): void {
    if (this.closedBy) return;
    switch (message.type) {
      case 'reply':
        return this.receiveReply(message);
      case 'read-failed':
        return this.lanes.forEach((lane) => lane.readFailed(message.request));
      case 'busy':
        return this.router.refusedAsBusy(from, this.options.clock.monotonic());
      case 'page':
        return this.pages.receive(from, message);
      case 'news':
        return this.news.receive(from, message.position);
      case 'view-started':
        if (message.epoch !== this.options.verifier.roster.epoch) return;
        if (this.router.claimed(from, message.view)) this.viewMoved();
        return;
      case 'fault':
        return this.receiveEvidence(message.evidence);
      case 'status':
        for (const listener of this.listeners) listener.heard?.(from, message);
        return;
      case 'metrics':
        return this.listeners.forEach((listener) => listener.metrics?.(from, message.report));
      case 'backup-part':
        return this.listeners.forEach((listener) => listener.backupPart?.(from, message));
      case 'epochs':
        // Whoever owns the links follows these.
        return;
      case 'hello': {
        const { roster } = this.options.verifier;
        if (message.fingerprint === roster.fingerprint) return;
        const problem = `The cluster file differs from that of ${roster.nameOf(from)} in ids, keys or limits. Use a copy of the replicas' file.`;
        return this.linkDown(from, new XPaxosError('BAD_CONFIG', problem));
      }
    }
  }

  close(reason: XPaxosError): void {
    if (this.closedBy) return;
    for (const lane of this.lanes) lane.close(reason);
    this.pages.close();
    for (const listener of this.whenClosed.all()) listener(reason);
  }

  /** For a protocol whose answers are checked in another way than by a receipt. */
  receiveChecked(reply: Reply, answer: Answer): void {
    const lane = this.lanes.find((each) => each.awaits(reply));
    if (lane && !this.closedBy) this.accept(lane, reply, answer);
  }

  private viewMoved(): void {
    for (const lane of this.lanes) lane.viewMoved();
    for (const listener of this.listeners) listener.viewStarted?.(this.router.view);
  }

  private receiveEvidence(evidence: Evidence): void {
    if (!this.docket.isNewEvidence(evidence) || !proves(this.options.verifier, evidence)) return;
    this.docket.file(evidence);
    for (const listener of this.listeners) listener.fault?.(evidence);
  }

  private receiveReply(reply: Reply): void {
    const lane = this.lanes.find((each) => each.awaits(reply));
    const answer = lane && certifiedAnswer(this.options.verifier, reply);
    if (answer) this.accept(lane, reply, answer);
  }

  private accept(lane: Lane, reply: Reply, answer: Answer): void {
    this.position = Math.max(this.position, reply.receipt.position);
    lane.settle(reply, answer);
    if (this.router.proven(reply.receipt.view)) this.viewMoved();
    for (const listener of this.listeners) listener.verified?.(reply);
  }
}
