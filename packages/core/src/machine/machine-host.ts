import { isRejection } from '../errors.ts';
import { unlessMalformed } from '../wire/codec.ts';
import type { Documents } from '../wire/msgpack.ts';
import { nextValue } from '../wire/values.ts';
import type { AnyMachine, Caller, Context } from './define-machine.ts';
import { encodeResult, OperationKind, ResultKind, type Result } from './operations.ts';
import type { HeldState } from './state/held-state.ts';

type Handler = (state: unknown, argument: unknown, context: Context) => unknown;

export type FailureListener = (name: string, error: unknown) => void;

/** Thrown to undo a command whose result cannot be delivered. */
const TOO_LARGE = new Error('the result is too large');

/** Runs a user's machine on encoded operations. Nothing that an operation or a handler does escapes as a throw. */
export class MachineHost {
  readonly state: HeldState;
  commandCount: number;
  private readonly handlers: ReadonlyMap<unknown, ReadonlyMap<unknown, Handler>>;
  private readonly maxResultBytes: number;
  private readonly onFailure: FailureListener;

  constructor(
    machine: AnyMachine,
    state: HeldState,
    commandCount: number,
    maxResultBytes: number,
    onFailure: FailureListener,
  ) {
    const byName = (handlers: object): Map<unknown, Handler> =>
      new Map(Object.entries(handlers as Record<string, Handler>));
    this.handlers = new Map([
      [OperationKind.command, byName(machine.commands)],
      [OperationKind.query, byName(machine.queries)],
    ]);
    this.state = state;
    this.commandCount = commandCount;
    this.maxResultBytes = maxResultBytes;
    this.onFailure = onFailure;
  }

  /** Runs the next operation. The result is good only until the next encoding. */
  run(operations: Documents, now: number, caller: Caller): Uint8Array {
    const decoded = unlessMalformed(() => nextValue(operations));
    const [kind, name, argument] = Array.isArray(decoded) ? (decoded as unknown[]) : [];
    if (kind === OperationKind.noop) return encodeResult([ResultKind.returned, undefined]);
    const handler = this.handlers.get(kind)?.get(name);
    if (!handler) return encodeResult([ResultKind.unknownName]);
    const isCommand = kind === OperationKind.command;
    const context = { now, index: isCommand ? ++this.commandCount : this.commandCount, caller };
    let rejection: Uint8Array | undefined;
    // Results are encoded in here, while the state is as the handler left it and a failure can still undo it.
    const action = (state: unknown): Uint8Array => {
      try {
        return this.encode([ResultKind.returned, handler(state, argument, context)]);
      } catch (error) {
        if (isRejection(error)) rejection = this.encode([ResultKind.rejected, error.code, error.details]);
        throw error;
      }
    };
    try {
      return isCommand ? this.state.command(action) : this.state.query(action);
    } catch (error) {
      if (rejection) return rejection;
      if (error === TOO_LARGE) return encodeResult([ResultKind.tooLarge]);
      this.onFailure(name as string, error);
      return encodeResult([ResultKind.failed]);
    }
  }

  private encode(result: Result): Uint8Array {
    const encoded = encodeResult(result);
    if (encoded.length > this.maxResultBytes) throw TOO_LARGE;
    return encoded;
  }
}
