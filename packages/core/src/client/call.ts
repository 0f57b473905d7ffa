import { Rejection, XPaxosError } from '../errors.ts';
import { ResultKind, type Result } from '../machine/operations.ts';

/** One operation on its way, from the caller's side. */
export interface Call {
  readonly name: string;
  readonly operation: Uint8Array;
  readonly timeoutMs: number;
  readonly deadline: number;
  /** `position` is that of the receipt. */
  readonly resolve: (value: unknown, position: number) => void;
  readonly reject: (error: XPaxosError<string>) => void;
  /** Once it is in a signed bundle it cannot be taken back, and a failure's outcome is unknown. */
  isSent: boolean;
  isSettled: boolean;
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

export function answerCall(call: Call, result: Result, position: number): void {
  if (call.isSettled) return;
  call.isSettled = true;
  if (result[0] === ResultKind.returned) return call.resolve(result[1], position);
  const name = JSON.stringify(call.name);
  switch (result[0]) {
    case ResultKind.rejected:
      return call.reject(new Rejection(result[1], result[2]));
    case ResultKind.unknownName: {
      const message = `The cluster's machine has no such command or query: ${name}. Check the name and the machine.`;
      return call.reject(new XPaxosError('MACHINE_MISMATCH', message));
    }
    case ResultKind.tooLarge: {
      const message = `The result of ${name} is larger than maxOperationBytes, so it was undone. Return less at a time.`;
      return call.reject(new XPaxosError('TOO_LARGE', message));
    }
    case ResultKind.failed: {
      const message = `${name} threw, or returned or stored an unsupported value. The replicas' logs have the details.`;
      return call.reject(new XPaxosError('MACHINE_FAILED', message));
    }
  }
}
