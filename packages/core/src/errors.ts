export type ErrorCode =
  | 'ABORTED'
  | 'ADDRESS_UNAVAILABLE'
  | 'ANARCHY'
  | 'BAD_CONFIG'
  | 'BAD_EVIDENCE'
  | 'BAD_RECEIPT'
  | 'CLOSED'
  | 'CONFLICT'
  | 'DATA_CORRUPT'
  | 'DATA_DIR_LOCKED'
  | 'HISTORY_CHANGED'
  | 'ID_CONFLICT'
  | 'INTERNAL'
  | 'MACHINE_FAILED'
  | 'MACHINE_MISMATCH'
  | 'NO_QUORUM'
  | 'OVERLOADED'
  | 'REMOVED'
  | 'SESSION_EXPIRED'
  | 'STORAGE_FAILED'
  | 'TIMEOUT'
  | 'TOO_LARGE'
  | 'UNAUTHORIZED'
  | 'UNREACHABLE'
  | 'UNSUPPORTED_VALUE'
  | 'UNSUPPORTED_VERSION'
  | 'WRONG_CLUSTER';

/** Whether the failed call may have changed the state. */
export type Outcome = 'not-applied' | 'unknown';

// A machine file may import another copy of the library than the one that serves it.
const REJECTION = Symbol.for('xpaxos.Rejection');

/** Every failure of the library. The message names the cause and the remedy. */
export class XPaxosError<Code extends string = ErrorCode> extends Error {
  override readonly name: string = 'XPaxosError';
  readonly code: Code;
  readonly outcome: Outcome;

  constructor(code: NoInfer<Code>, message: string, options: ErrorOptions & { outcome?: Outcome } = {}) {
    super(message, options);
    this.code = code;
    this.outcome = options.outcome ?? 'not-applied';
  }
}

/** Thrown by a machine to refuse a call. It reaches the caller with its code and details. */
export class Rejection<Details = unknown> extends XPaxosError<string> {
  override readonly name: string = 'Rejection';
  readonly details: Details | undefined;

  /** A `message` stays in this process: only the code and the details travel. */
  constructor(code: string, details?: Details, message = `The machine rejected the call with ${code}.`) {
    // It is an answer and not a bug, and its stack would cost more than all the rest of the call.
    const limit: unknown = Reflect.get(Error, 'stackTraceLimit');
    Reflect.set(Error, 'stackTraceLimit', 0);
    super(code, message);
    Reflect.set(Error, 'stackTraceLimit', limit);
    this.details = details;
    Object.defineProperty(this, REJECTION, { value: true });
  }
}

export function isRejection(error: unknown): error is Rejection {
  return error instanceof Error && REJECTION in error;
}

/** Bytes that break their format. Whoever sent them is at fault, so this never reaches a caller. */
export class Malformed extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For this replica's own mistakes only: what a peer sent is rejected, never asserted. */
export function invariant(condition: unknown, broken: string): asserts condition {
  if (!condition) throw new XPaxosError('INTERNAL', `xpaxos has a bug, please report it: ${broken}.`);
}
