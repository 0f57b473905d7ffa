import { decodeResults } from '../machine/operations.ts';
import type { Hash, Signer } from '../ports.ts';
import { sealBundle, type Bundle, type BundleContents } from '../wire/bundle.ts';
import type { Answer } from '../wire/results.ts';
import type { Verifier } from '../wire/verifier.ts';
import { answerCall, type Call } from './call.ts';
import type { BatchLimits, CallQueue } from './call-queue.ts';
import type { Reply } from './check-reply.ts';

const MAX_FLIGHTS = 32;
/** With this many bundles under way, calls gather until they fill the next. */
const EAGER_FLIGHTS = 3;
const LEAST_SHARE_OF_LIMIT = 1 / 4;

/** A bundle that has no answer yet. */
interface Flight {
  bundle: Bundle;
  first: number;
  calls: readonly Call[];
  /** It was ordered but not executed, and is sent again once it is the oldest. */
  isDeferred: boolean;
  /** The position of its latest deferral. Sent again it may have the same digest, so that one could be replayed. */
  deferredAt: number;
}

/** The client's side of one session: numbers its operations, bundles them, and matches the answers. */
export class Session {
  private readonly signer: Signer;
  private readonly verifier: Verifier;
  private readonly nonce: string;
  private readonly limits: BatchLimits;
  /** The newest version of the machine that its calls may run under. */
  private readonly version: number | undefined;
  private id = '';
  private next = 0;
  private readonly flights: Flight[] = [];

  constructor(signer: Signer, verifier: Verifier, limits: BatchLimits, version?: number) {
    this.version = version;
    this.signer = signer;
    this.verifier = verifier;
    this.nonce = verifier.crypto.random(16);
    this.limits = limits;
  }

  get calls(): Call[] {
    return this.flights.flatMap(({ calls }) => calls);
  }

  /** The bundles whose answers are awaited. */
  get unanswered(): Bundle[] {
    return this.flights.flatMap(({ bundle, isDeferred }) => (isDeferred ? [] : bundle));
  }

  get isIdle(): boolean {
    return this.flights.length === 0;
  }

  awaits(digest: Hash): boolean {
    return this.flights.some(({ bundle, isDeferred }) => !isDeferred && bundle.digest === digest);
  }

  /** Only another bundle, signed under the same number, can have more results than this one has calls. */
  isOverrun(digest: Hash, results: number): boolean {
    return this.flights.some(({ bundle, calls }) => bundle.digest === digest && results > calls.length);
  }

  /** The next bundle to send, if there is one and room for it. Without a queue it takes no new calls. */
  nextBundle(queue: CallQueue | undefined): Bundle | undefined {
    const [oldest] = this.flights;
    if (oldest?.isDeferred) {
      oldest.isDeferred = false;
      return (oldest.bundle = this.seal(oldest.bundle.contents.kind, oldest.first, oldest.calls));
    }
    if (!queue?.length) return undefined;
    if (this.id === '') return oldest ? undefined : this.launch('open', []);
    const calls = this.callsToSend(queue);
    return calls.length > 0 ? this.launch('calls', calls) : undefined;
  }

  /** For the certified answer to a bundle that it `awaits`. */
  settle(reply: Reply, answer: Answer): void {
    const index = this.flights.findIndex(({ bundle }) => bundle.digest === reply.bundle);
    const flight = this.flights[index]!;
    if (answer.type === 'deferred') {
      if (reply.receipt.position <= flight.deferredAt) return;
      flight.deferredAt = reply.receipt.position;
    }
    if (answer.type === 'opened') this.id = answer.session;
    const results = answer.type === 'executed' ? decodeResults(answer.results) : [];
    const answered = flight.calls;
    flight.calls = answered.slice(results.length);
    flight.first += results.length;
    if (flight.calls.length > 0 || answer.type === 'deferred') flight.isDeferred = true;
    else this.flights.splice(index, 1);
    results.forEach((result, offset) => answerCall(answered[offset]!, result, reply));
  }

  /** This bundle will never run, and so neither will those behind it. */
  refusedFrom(digest: Hash): void {
    const index = this.flights.findIndex(({ bundle }) => bundle.digest === digest);
    for (const call of this.flights.slice(index).flatMap(({ calls }) => calls)) call.isSent = false;
  }

  /** Frees its place in the table. With bundles in flight that could cut them off, so it is left to eviction. */
  farewell(): Bundle | undefined {
    return this.id !== '' && this.isIdle ? this.seal('close', this.next, []) : undefined;
  }

  /** Each bundle costs signatures and syncs, so they are as large as still keeps a few of them under way. */
  private callsToSend(queue: CallQueue): Call[] {
    const { flights, limits } = this;
    const weight = flights.reduce((sum, { bundle }) => sum + bundle.weight, 0);
    if (weight >= this.verifier.roster.cluster.windowBytes || flights.some(({ isDeferred }) => isDeferred))
      return [];
    const share = (weight + queue.bytes) / EAGER_FLIGHTS;
    const bytes = Math.min(limits.bytes, Math.max(share, LEAST_SHARE_OF_LIMIT * limits.bytes));
    const isFull = queue.bytes >= bytes || queue.length >= limits.calls;
    return flights.length < (isFull ? MAX_FLIGHTS : EAGER_FLIGHTS) ? queue.take(limits.calls, bytes) : [];
  }

  private launch(kind: BundleContents['kind'], calls: Call[]): Bundle {
    const first = this.next;
    const bundle = this.seal(kind, first, calls);
    for (const call of calls) call.isSent = true;
    this.next += calls.length;
    this.flights.push({ bundle, first, calls, isDeferred: false, deferredAt: 0 });
    return bundle;
  }

  private seal(kind: BundleContents['kind'], first: number, calls: readonly Call[]): Bundle {
    const { nonce, signer, verifier } = this;
    const acknowledged = this.flights[0]?.first ?? first;
    const operations = calls.map(({ operation }) => operation);
    const contents = {
      key: signer.publicKey,
      nonce,
      kind,
      session: this.id,
      first,
      acknowledged,
      version: this.version,
      operations,
    };
    return sealBundle(contents, verifier.roster.cluster.id, signer, verifier.crypto);
  }
}
