import type { Cluster } from '../config/cluster.ts';
import { BUNDLE_WEIGHT, ENTRY_WEIGHT, OPERATION_WEIGHT } from '../wire/limits.ts';
import type { Call } from './call.ts';

const BATCH_BYTES = 2 ** 21;
const BATCH_CALLS = 2048;

/** How much goes into one bundle or read. */
export interface BatchLimits {
  readonly calls: number;
  readonly bytes: number;
}

export function batchLimitsOf({ windowBytes, maxOperationBytes }: Cluster, calls = BATCH_CALLS): BatchLimits {
  // Bytes and the count of calls each get part of the window, however small it is.
  const share = (windowBytes - ENTRY_WEIGHT - BUNDLE_WEIGHT) / 4;
  return {
    calls: Math.min(calls, Math.floor(share / OPERATION_WEIGHT)),
    bytes: Math.min(BATCH_BYTES, share, maxOperationBytes),
  };
}

/** Calls that are not in a bundle or read yet, in call order. */
export class CallQueue {
  bytes = 0;
  private calls: Call[] = [];
  private next = 0;
  private needingLog = 0;

  get length(): number {
    return this.calls.length - this.next;
  }

  get needsLog(): boolean {
    return this.needingLog > 0;
  }

  push(call: Call): void {
    this.calls.push(call);
    this.count(call, 1);
  }

  /** For calls that were taken, and are older than all here. */
  putBack(calls: readonly Call[]): void {
    if (calls.length > this.next) [this.calls, this.next] = [[...calls, ...this.all()], calls.length];
    this.next -= calls.length;
    calls.forEach((call, at) => this.count((this.calls[this.next + at] = call), 1));
  }

  /** Takes calls until `maxCalls` or `maxBytes` is reached, and a larger one alone. Settled ones are dropped. */
  take(maxCalls: number, maxBytes: number): Call[] {
    const taken: Call[] = [];
    let bytes = 0;
    for (let call; taken.length < maxCalls && (call = this.calls[this.next]); this.next++) {
      const { length } = call.operation;
      if (!call.isSettled) {
        if (taken.length > 0 && bytes + length > maxBytes) break;
        taken.push(call);
        bytes += length;
      }
      this.count(call, -1);
    }
    if (this.next >= this.length) [this.calls, this.next] = [this.all(), 0];
    return taken;
  }

  find(fits: (call: Call) => boolean): Call | undefined {
    for (let at = this.next; at < this.calls.length; at++) if (fits(this.calls[at]!)) return this.calls[at];
    return undefined;
  }

  all(): Call[] {
    return this.calls.slice(this.next);
  }

  dropSettled(): void {
    for (const call of this.take(Infinity, Infinity)) this.push(call);
  }

  private count({ operation, needsLog }: Call, sign: 1 | -1): void {
    this.bytes += sign * operation.length;
    if (needsLog) this.needingLog += sign;
  }
}
