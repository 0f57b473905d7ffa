import type { Roster } from '../config/roster.ts';
import { isRejection } from '../errors.ts';
import type { AnyMachine, Caller } from './define-machine.ts';
import { encodeResult, OperationKind, ResultKind, type Operation, type Result } from './operations.ts';
import { PageNeeded } from './pages.ts';
import { finished, withSchemasApplied, type Handler } from './schemas.ts';
import type { HeldState } from './state/held-state.ts';

export type FailureListener = (name: string, error: unknown) => void;

/** Thrown to undo a command whose result cannot be delivered. */
const TOO_LARGE = new Error('the result is too large');

/** Runs a user's machine on operations. Nothing that an operation or a handler does escapes as a throw. */
export class MachineHost {
  readonly state: HeldState;
  commandCount: number;
  private readonly handlers: ReadonlyMap<unknown, ReadonlyMap<unknown, Handler>>;
  private readonly generation: number;
  private readonly maxResultBytes: number;
  private readonly onFailure: FailureListener;

  constructor(
    machine: AnyMachine,
    state: HeldState,
    commandCount: number,
    roster: Roster,
    onFailure: FailureListener,
  ) {
    const byName = (handlers: object): Map<unknown, Handler> =>
      new Map(Object.entries(handlers as Record<string, Handler>));
    const { commands, queries } = withSchemasApplied(machine);
    this.handlers = new Map([
      [OperationKind.command, byName(commands)],
      [OperationKind.query, byName(queries)],
    ]);
    this.state = state;
    this.commandCount = commandCount;
    this.generation = roster.generation;
    // The log's results are at most a page or a record, and even the largest record must come back.
    this.maxResultBytes = state.history ? Infinity : roster.cluster.maxOperationBytes;
    this.onFailure = onFailure;
  }

  /** The result is good only until the next encoding. */
  run({ kind, name, argument }: Operation, now: number, caller: Caller): Uint8Array | PageNeeded {
    if (kind === OperationKind.noop) return encodeResult([ResultKind.returned, undefined]);
    const handler = this.handlers.get(kind)?.get(name);
    if (!handler) return encodeResult([ResultKind.unknownName]);
    const isCommand = kind === OperationKind.command;
    const index = isCommand ? ++this.commandCount : this.commandCount;
    const context = { now, index, generation: this.generation, caller };
    let rejection: Uint8Array | undefined;
    // Results are encoded in here, while the state is as the handler left it and a failure can still undo it.
    const action = (state: unknown): Uint8Array => {
      try {
        return this.encode([ResultKind.returned, finished(handler(state, argument, context), 'handler')]);
      } catch (error) {
        if (!isRejection(error)) throw error;
        if (typeof error.code !== 'string')
          throw new TypeError("A Rejection's code must be a string.", { cause: error });
        rejection = this.encode([ResultKind.rejected, error.code, error.details]);
        throw error;
      }
    };
    try {
      return isCommand ? this.state.command(action) : this.state.query(action);
    } catch (error) {
      if (rejection) return rejection;
      if (error instanceof PageNeeded) return error;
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
