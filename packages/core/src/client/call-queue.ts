import type { Call } from './call.ts';

/** Calls that are not in a bundle yet, in call order. */
export class CallQueue {
  bytes = 0;
  private calls: Call[] = [];
  private next = 0;

  get length(): number {
    return this.calls.length - this.next;
  }

  push(call: Call): void {
    this.calls.push(call);
    this.bytes += call.operation.length;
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
      this.bytes -= length;
    }
    if (this.next >= this.length) this.compact();
    return taken;
  }

  all(): Call[] {
    return this.calls.slice(this.next);
  }

  dropSettled(): void {
    this.calls = this.all().filter(({ isSettled }) => !isSettled);
    this.next = 0;
    this.bytes = this.calls.reduce((sum, { operation }) => sum + operation.length, 0);
  }

  private compact(): void {
    this.calls = this.all();
    this.next = 0;
  }
}
