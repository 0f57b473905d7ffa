import { isRejection, messageOf, XPaxosError } from '../errors.ts';
import { unlessMalformed } from '../wire/codec.ts';
import type { Documents } from '../wire/msgpack.ts';
import { nextValue } from '../wire/values.ts';
import type { AnyMachine, Caller, Context } from './define-machine.ts';
import { encodeResult, OperationKind, ResultKind, type Result } from './operations.ts';

type Handler = (state: unknown, argument: unknown, context: Context) => unknown;

/** Runs a user's machine on encoded operations. Nothing that an operation or a handler does escapes as a throw. */
export class MachineHost {
  private readonly handlers: ReadonlyMap<unknown, ReadonlyMap<unknown, Handler>>;
  private readonly state: unknown;
  private readonly maxResultBytes: number;
  private readonly onFailure: (name: string, error: unknown) => void;
  private commandCount = 0;

  constructor(
    machine: AnyMachine,
    maxResultBytes: number,
    onFailure: (name: string, error: unknown) => void,
  ) {
    const byName = (handlers: object): Map<unknown, Handler> =>
      new Map(Object.entries(handlers as Record<string, Handler>));
    this.handlers = new Map([
      [OperationKind.command, byName(machine.commands)],
      [OperationKind.query, byName(machine.queries)],
    ]);
    this.maxResultBytes = maxResultBytes;
    this.onFailure = onFailure;
    try {
      this.state = machine.initial();
    } catch (cause) {
      const message = `The machine's "initial" threw: ${messageOf(cause)}. Fix it and start again.`;
      throw new XPaxosError('MACHINE_FAILED', message, { cause });
    }
  }

  /** Runs the next operation. The result is good only until the next encoding. */
  run(operations: Documents, now: number, caller: Caller): Uint8Array {
    const decoded = unlessMalformed(() => nextValue(operations));
    const [kind, name, argument] = Array.isArray(decoded) ? (decoded as unknown[]) : [];
    if (kind === OperationKind.noop) return encodeResult([ResultKind.returned, undefined]);
    const handler = this.handlers.get(kind)?.get(name);
    if (!handler) return encodeResult([ResultKind.unknownName]);
    if (kind === OperationKind.command) this.commandCount++;
    try {
      const encoded = encodeResult(this.call(handler, argument, { now, index: this.commandCount, caller }));
      return encoded.length <= this.maxResultBytes ? encoded : encodeResult([ResultKind.tooLarge]);
    } catch (error) {
      this.onFailure(name as string, error);
      return encodeResult([ResultKind.failed]);
    }
  }

  private call(handler: Handler, argument: unknown, context: Context): Result {
    try {
      return [ResultKind.returned, handler(this.state, argument, context)];
    } catch (error) {
      if (isRejection(error)) return [ResultKind.rejected, error.code, error.details];
      throw error;
    }
  }
}
