import type { Roster } from '../config/roster.ts';
import { isRejection } from '../errors.ts';
import type { Packer } from '../wire/msgpack.ts';
import type { AnyMachine, Caller } from './define-machine.ts';
import { logMachine } from './log-machine.ts';
import { addResult, OperationKind, ResultKind, type Operation, type Result } from './operations.ts';
import { PageNeeded } from './pages.ts';
import { finished, withSchemasApplied, type Handler } from './schemas.ts';
import type { HeldState } from './state/held-state.ts';

export type FailureListener = (name: string, error: unknown) => void;

/** Thrown to undo a command whose result cannot be delivered. */
const TOO_LARGE = new Error('the result is too large');

/** Runs a user's machine on operations. Nothing that an operation or a handler does escapes as a throw. */
export class MachineHost {
  readonly state: HeldState;
  /** The command whose argument need not be decoded. */
  readonly verbatimCommand: string | undefined;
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
    this.verbatimCommand = machine.commands === logMachine.commands ? 'append' : undefined;
    this.commandCount = commandCount;
    this.generation = roster.generation;
    // The log's results are at most a page or a record, and even the largest record must come back.
    this.maxResultBytes = state.history ? Infinity : roster.cluster.maxOperationBytes;
    this.onFailure = onFailure;
  }

  /** Adds one result, or else none and names the page that it needs. */
  run(operation: Operation, now: number, caller: Caller, results: Packer): PageNeeded | undefined {
    const { kind, name, argument } = operation;
    const handler = this.handlers.get(kind)?.get(name);
    if (!handler) {
      addResult(
        results,
        kind === OperationKind.noop ? [ResultKind.returned, undefined] : [ResultKind.unknownName],
      );
      return undefined;
    }
    const isCommand = kind === OperationKind.command;
    const index = isCommand ? ++this.commandCount : this.commandCount;
    const context = { now, index, generation: this.generation, caller };
    const start = results.length;
    let isRejected = false as boolean;
    // Results are encoded in here, while the state is as the handler left it and a failure can still undo it.
    const action = (state: unknown): void => {
      try {
        this.add(results, [ResultKind.returned, finished(handler(state, argument, context), 'handler')]);
      } catch (error) {
        if (!isRejection(error)) throw error;
        if (typeof error.code !== 'string')
          throw new TypeError("A Rejection's code must be a string.", { cause: error });
        this.add(results, [ResultKind.rejected, error.code, error.details]);
        isRejected = true;
        throw error;
      }
    };
    try {
      if (isCommand) this.state.command(action);
      else this.state.query(action);
      return undefined;
    } catch (error) {
      if (isRejected) return undefined;
      results.length = start;
      if (error instanceof PageNeeded) return error;
      if (error !== TOO_LARGE) this.onFailure(name as string, error);
      addResult(results, [error === TOO_LARGE ? ResultKind.tooLarge : ResultKind.failed]);
      return undefined;
    }
  }

  private add(results: Packer, result: Result): void {
    const start = results.length;
    addResult(results, result);
    if (results.length - start > this.maxResultBytes) throw TOO_LARGE;
  }
}
