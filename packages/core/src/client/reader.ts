import { decodeResults } from '../machine/operations.ts';
import type { Hash, Signer } from '../ports.ts';
import { RESULT_BYTES_PER_BUNDLE } from '../wire/limits.ts';
import { makeRead, type ReadRequest } from '../wire/read.ts';
import type { Answer } from '../wire/results.ts';
import type { Verifier } from '../wire/verifier.ts';
import { answerCall, type Call } from './call.ts';
import type { BatchLimits, CallQueue } from './call-queue.ts';
import type { Reply } from './check-reply.ts';

const MAX_FLIGHTS = 8;
/** With this many reads under way, queries gather until they fill the next. */
const EAGER_FLIGHTS = 2;
/** A lying primary could use up this key's share of every batch with reads of its own making. */
const MAX_DEFERRALS = 2;
/** The size to aim for: well short of where an answer is cut off, since all that follows one is asked again. */
const ANSWER_BYTES = RESULT_BYTES_PER_BUNDLE / 2;
const GROWTH = 9 / 8;

/** The client's side of reads that go round the log. It takes their answers in the order of the calls. */
export class Reader {
  private readonly signer: Signer;
  private readonly verifier: Verifier;
  private readonly limits: BatchLimits;
  private readonly queue: CallQueue;
  private flights: { readonly request: ReadRequest; readonly calls: readonly Call[] }[] = [];
  private callsPerRead: number;
  private position = 0;
  private lastAnswerBytes = 0;
  private deferrals = 0;

  constructor(signer: Signer, verifier: Verifier, limits: BatchLimits, queue: CallQueue) {
    this.signer = signer;
    this.verifier = verifier;
    this.limits = limits;
    this.queue = queue;
    this.callsPerRead = limits.calls;
  }

  get calls(): Call[] {
    return this.flights.flatMap(({ calls }) => calls);
  }

  get unanswered(): ReadRequest[] {
    return this.flights.map(({ request }) => request);
  }

  get isIdle(): boolean {
    return this.flights.length === 0;
  }

  has(digest: Hash): boolean {
    return this.flights.some(({ request }) => request.digest === digest);
  }

  /** A later query must not see an earlier state. */
  awaits({ bundle, receipt }: Reply): boolean {
    return this.flights[0]?.request.digest === bundle && receipt.position >= this.position;
  }

  /** For a queue that holds only queries. */
  next(): ReadRequest | undefined {
    const { flights, queue, verifier } = this;
    const weight = flights.reduce((sum, { request }) => sum + request.weight + this.lastAnswerBytes, 0);
    const isFull = queue.length >= this.callsPerRead || queue.bytes >= this.limits.bytes;
    if (flights.length >= (isFull ? MAX_FLIGHTS : EAGER_FLIGHTS)) return undefined;
    if (weight >= verifier.roster.cluster.windowBytes / 2) return undefined;
    const calls = queue.take(this.callsPerRead, this.limits.bytes);
    if (calls.length === 0) return undefined;
    const operations = calls.map(({ operation }) => operation);
    const request = makeRead(this.signer.publicKey, operations, verifier.crypto);
    flights.push({ request, calls });
    return request;
  }

  /** For the certified answer in a reply that it `awaits`. */
  settle(reply: Reply, answer: Answer): void {
    this.deferrals = answer.type === 'executed' ? 0 : this.deferrals + 1;
    if (this.deferrals > MAX_DEFERRALS) return this.fallBack();
    const { calls } = this.flights.shift()!;
    const results = answer.type === 'executed' ? decodeResults(answer.results) : [];
    this.position = reply.receipt.position;
    if (results.length > 0) this.lastAnswerBytes = reply.answer.length;
    if (results.length < calls.length) {
      this.callsPerRead = Math.max(results.length, 1);
      this.putBack(calls.slice(results.length));
    }
    if (results.length > 0) this.resize(results.length);
    results.forEach((result, at) => answerCall(calls[at]!, result, reply));
  }

  /** Gives up the reads under way. Their queries then go through the log, which a follower can see to. */
  fallBack(): void {
    for (const call of this.calls) call.needsLog = true;
    this.putBack([]);
  }

  /** By the last answer, which had this many results. */
  private resize(count: number): void {
    const fitting = Math.ceil((count * ANSWER_BYTES) / this.lastAnswerBytes);
    this.callsPerRead = Math.min(fitting, Math.ceil(this.callsPerRead * GROWTH), this.limits.calls);
  }

  private putBack(earlier: readonly Call[]): void {
    if (earlier.length > 0 || !this.isIdle) this.queue.putBack([...earlier, ...this.calls]);
    this.flights = [];
  }
}
