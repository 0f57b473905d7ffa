import { Rejection, XPaxosError } from '../errors.ts';
import { ResultKind, type Result } from '../machine/operations.ts';
import type { Reply } from './check-reply.ts';

export const DEFAULT_TIMEOUT_MS = 10_000;

/**
 * One operation on its way, from the caller's side. It is a class because V8 comes to make an object literal in the old
 * generation when most outlive a collection. There a settled call would keep its promise and its bytes alive.
 */
export class Call {
  /** Its place among the calls of its lane. */
  readonly serial: number;
  readonly name: string;
  readonly operation: Uint8Array;
  readonly timeoutMs: number;
  readonly deadline: number;
  /** `position` is that of the receipt. */
  readonly resolve: (value: unknown, position: number, reply: Reply) => void;
  readonly reject: (error: XPaxosError<string>) => void;
  /** True for all but a query, until its read is given up. */
  needsLog: boolean;
  /** Once it is in a signed bundle it cannot be taken back, and a failure's outcome is unknown. */
  isSent = false;
  isSettled = false;

  constructor(given: Omit<Call, 'isSent' | 'isSettled'>) {
    this.serial = given.serial;
    this.name = given.name;
    this.operation = given.operation;
    this.timeoutMs = given.timeoutMs;
    this.deadline = given.deadline;
    this.resolve = given.resolve;
    this.reject = given.reject;
    this.needsLog = given.needsLog;
  }
}

export function failCall(
  call: Call,
  { code, message, cause }: Pick<XPaxosError, 'code' | 'message' | 'cause'>,
): void {
  if (call.isSettled) return;
  call.isSettled = true;
  const outcome = call.isSent ? 'unknown' : 'not-applied';
  call.reject(new XPaxosError(code, message, cause === undefined ? { outcome } : { outcome, cause }));
}

export function answerCall(call: Call, result: Result, reply: Reply): void {
  if (call.isSettled) return;
  call.isSettled = true;
  if (result[0] === ResultKind.returned) call.resolve(result[1], reply.receipt.position, reply);
  else call.reject(errorOf(call.name, result));
}

export function errorOf(
  handler: string,
  result: Exclude<Result, { 0: typeof ResultKind.returned }>,
): XPaxosError {
  if (result[0] === ResultKind.rejected) return new Rejection(result[1], result[2]) as XPaxosError;
  const name = JSON.stringify(handler);
  switch (result[0]) {
    case ResultKind.unknownName: {
      const message = `The cluster's machine has no ${name} of that kind. Check the name, whether it is a command or a query, and the machine.`;
      return new XPaxosError('MACHINE_MISMATCH', message);
    }
    case ResultKind.tooLarge: {
      const message = `The result of ${name} is larger than maxOperationBytes, so it was undone. Return less at a time.`;
      return new XPaxosError('TOO_LARGE', message);
    }
    case ResultKind.failed: {
      const message = `${name} threw, or returned or stored an unsupported value. The replicas log the details, if they were given a "logger".`;
      return new XPaxosError('MACHINE_FAILED', message);
    }
    case ResultKind.idConflict: {
      const message = `This id was used with another command, argument or condition. Give each attempt that differs its own id.`;
      return new XPaxosError('ID_CONFLICT', message);
    }
    case ResultKind.unauthorized: {
      const message = `This key may only query, so ${name} was refused. Connect with a key whose role is "client".`;
      return new XPaxosError('UNAUTHORIZED', message);
    }
  }
}
