export type ErrorCode =
  | 'ABORTED'
  | 'ADDRESS_UNAVAILABLE'
  | 'ANARCHY'
  | 'BAD_CONFIG'
  | 'BAD_EVIDENCE'
  | 'BAD_RECEIPT'
  | 'CLOSED'
  | 'COMPACTED'
  | 'CONFLICT'
  | 'DATA_CORRUPT'
  | 'DATA_DIR_LOCKED'
  | 'HISTORY_CHANGED'
  | 'ID_CONFLICT'
  | 'INTERNAL'
  | 'INVALID_ARGUMENT'
  | 'MACHINE_FAILED'
  | 'MACHINE_MISMATCH'
  | 'NO_QUORUM'
  | 'OUT_OF_RANGE'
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

/** Those of the built-in rejections. A CONFLICT over members has none. */
interface DetailsByCode {
  COMPACTED: { readonly firstIndex: number };
  CONFLICT: { readonly lastIndex: number } | undefined;
  INVALID_ARGUMENT: {
    readonly issues: readonly { readonly path: readonly (string | number)[]; readonly message: string }[];
  };
  OUT_OF_RANGE: { readonly lastIndex: number };
}

interface Detailed<Code extends keyof DetailsByCode> extends XPaxosError<Code> {
  readonly details: DetailsByCode[Code];
}

type Caught =
  | XPaxosError<Exclude<ErrorCode, keyof DetailsByCode>>
  | { [Code in keyof DetailsByCode]: Detailed<Code> }[keyof DetailsByCode];

// A machine file may import another copy of the library than the one that serves it.
const REJECTION = Symbol.for('xpaxos.Rejection');

/** Every failure of the library. The message names the cause and the remedy. */
export class XPaxosError<Code extends string = ErrorCode> extends Error {
  /** Makes `instanceof` give a typed `code`, which narrows `details`. For a machine's own codes, test for `Rejection`. */
  declare static readonly [Symbol.hasInstance]: (value: unknown) => value is Caught;

  override readonly name: string = 'XPaxosError';
  readonly code: Code;
  readonly outcome: Outcome;
  /** Only a `Rejection` has any. */
  declare readonly details?: unknown;

  constructor(code: NoInfer<Code>, message: string, options: ErrorOptions & { outcome?: Outcome } = {}) {
    super(message, options);
    this.code = code;
    this.outcome = options.outcome ?? 'not-applied';
  }
}

// Without the narrowing above, since a machine may choose any code.
const WithAnyCode: new (code: string, message: string) => XPaxosError<string> = XPaxosError;

/** Thrown by a machine to refuse a call. It reaches the caller with its code and details. */
export class Rejection<Details = unknown> extends WithAnyCode {
  override readonly name: string = 'Rejection';
  override readonly details: Details | undefined;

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
