import { decodeResults } from '../machine/operations.ts';
import type { Hash, Signer } from '../ports.ts';
import { sealBundle, type Bundle, type BundleContents } from '../wire/bundle.ts';
import { BUNDLE_WEIGHT, ENTRY_WEIGHT, OPERATION_WEIGHT } from '../wire/limits.ts';
import type { Answer } from '../wire/results.ts';
import type { Verifier } from '../wire/verifier.ts';
import { answerCall, type Call } from './call.ts';
import type { CallQueue } from './call-queue.ts';

const BUNDLE_BYTES = 256 * 1024;
const BUNDLE_CALLS = 1024;
const MAX_FLIGHTS = 32;
/** With this many bundles under way, calls gather until they fill the next. */
const EAGER_FLIGHTS = 4;

/** A bundle that has no answer yet. */
interface Flight {
  bundle: Bundle;
  first: number;
  calls: readonly Call[];
  /** It was ordered but not executed, and is sent again once it is the oldest. */
  isDeferred: boolean;
}

/** The client's side of one session: numbers its operations, bundles them, and matches the answers. */
export class Session {
  private readonly signer: Signer;
  private readonly verifier: Verifier;
  private readonly nonce: string;
  private readonly bundleBytes: number;
  private readonly bundleCalls: number;
  private id = '';
  private next = 0;
  private readonly flights: Flight[] = [];

  constructor(signer: Signer, verifier: Verifier) {
    this.signer = signer;
    this.verifier = verifier;
    this.nonce = verifier.crypto.random(16);
    // Bytes and the count of calls each get part of the window, however small it is.
    const { windowBytes, maxOperationBytes } = verifier.roster.cluster;
    const share = (windowBytes - ENTRY_WEIGHT - BUNDLE_WEIGHT) / 4;
    this.bundleBytes = Math.min(BUNDLE_BYTES, share, maxOperationBytes);
    this.bundleCalls = Math.min(BUNDLE_CALLS, Math.floor(share / OPERATION_WEIGHT));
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

  /** The next bundle to send, if there is one and room for it. */
  nextBundle(queue: CallQueue): Bundle | undefined {
    const [oldest] = this.flights;
    if (oldest?.isDeferred) {
      oldest.isDeferred = false;
      return (oldest.bundle = this.seal(oldest.bundle.contents.kind, oldest.first, oldest.calls));
    }
    if (queue.length === 0) return undefined;
    if (this.id === '') return oldest ? undefined : this.launch('open', []);
    if (!this.hasRoom(queue)) return undefined;
    const calls = queue.take(this.bundleCalls, this.bundleBytes);
    return calls.length > 0 ? this.launch('calls', calls) : undefined;
  }

  /** For a certified answer to a bundle that it `awaits`. */
  settle(digest: Hash, answer: Answer, position: number): void {
    const index = this.flights.findIndex(({ bundle }) => bundle.digest === digest);
    const flight = this.flights[index]!;
    if (answer.type === 'opened') this.id = answer.session;
    const results = answer.type === 'executed' ? decodeResults(answer.results) : [];
    const answered = flight.calls;
    flight.calls = answered.slice(results.length);
    flight.first += results.length;
    if (flight.calls.length > 0 || answer.type === 'deferred') flight.isDeferred = true;
    else this.flights.splice(index, 1);
    results.forEach((result, offset) => answerCall(answered[offset]!, result, position));
  }

  /** Frees its place in the table. With bundles in flight that could cut them off, so it is left to eviction. */
  farewell(): Bundle | undefined {
    return this.id !== '' && this.isIdle ? this.seal('close', this.next, []) : undefined;
  }

  private hasRoom(queue: CallQueue): boolean {
    const { flights } = this;
    const weight = flights.reduce((sum, { bundle }) => sum + bundle.weight, 0);
    if (weight >= this.verifier.roster.cluster.windowBytes || flights.some(({ isDeferred }) => isDeferred))
      return false;
    const isFull = queue.bytes >= this.bundleBytes || queue.length >= this.bundleCalls;
    return flights.length < (isFull ? MAX_FLIGHTS : EAGER_FLIGHTS);
  }

  private launch(kind: BundleContents['kind'], calls: Call[]): Bundle {
    const first = this.next;
    const bundle = this.seal(kind, first, calls);
    for (const call of calls) call.isSent = true;
    this.next += calls.length;
    this.flights.push({ bundle, first, calls, isDeferred: false });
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
      operations,
    };
    return sealBundle(contents, verifier.roster.cluster.id, signer, verifier.crypto);
  }
}
