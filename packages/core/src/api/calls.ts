import { DEFAULT_TIMEOUT_MS, failCall, type Call } from '../client/call.ts';
import type { Lane } from '../client/lane.ts';
import type { Answered, Source } from '../client/source.ts';
import { RESERVED_NAMES } from '../machine/define-machine.ts';
import { encodeNoop, encodeOperation, OperationKind } from '../machine/operations.ts';
import { checkOptions, idOf, isLocal } from './options.ts';
import type { CallOptions, CommandOptions, QueryOptions } from './types.ts';
import { aborted, onAbort, within } from './waiting.ts';

export const CALL_OPTIONS = ['timeoutMs', 'signal'];
export const COMMAND_OPTIONS = [...CALL_OPTIONS, 'id'];
export const QUERY_OPTIONS = [...CALL_OPTIONS, 'consistency'];

const BEHIND = 'This replica has not caught up, or is repairing itself; see its status and its log.';

/** For within a promise, whose `resolve` takes no notice of the further arguments. */
export function submit(
  lane: Lane,
  name: string,
  operation: Uint8Array,
  options: CallOptions | undefined,
  resolve: Call['resolve'],
  reject: Call['reject'],
): void {
  const timeoutMs = options?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const signal = options?.signal;
  if (!signal) return void lane.submit(name, operation, timeoutMs, resolve, reject);
  if (signal.aborted) throw aborted(signal);
  const andRelease =
    <Outcome extends unknown[]>(settle: (...outcome: Outcome) => void) =>
    (...outcome: Outcome): void => {
      release();
      settle(...outcome);
    };
  const call = lane.submit(name, operation, timeoutMs, andRelease(resolve), andRelease(reject));
  const release = onAbort(signal, () => failCall(call, aborted(signal)));
}

/** Resolves with the position of its receipt. */
export function submitNoop(lane: Lane, name: string, options: CallOptions | undefined): Promise<number> {
  return new Promise((resolve, reject) =>
    submit(lane, name, encodeNoop(), options, (_, position) => resolve(position), reject),
  );
}

export function command(
  { core }: Source,
  name: string,
  argument: unknown,
  options: CommandOptions | undefined,
  known: readonly string[] = COMMAND_OPTIONS,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    checkOptions(options, known);
    const operation = encodeOperation(OperationKind.command, name, argument, idOf(options));
    submit(core.calls, name, operation, options, resolve, reject);
  });
}

export function query(
  source: Source,
  name: string,
  argument: unknown,
  options: QueryOptions | undefined,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    checkOptions(options, QUERY_OPTIONS);
    const operation = encodeOperation(OperationKind.query, name, argument);
    if (!isLocal(options) || !source.local)
      return submit(source.core.calls, name, operation, options, resolve, reject);
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options!;
    within<Answered>(source.core, { timeoutMs, signal, explain: () => BEHIND }, (done) =>
      source.askLocally({ name, operation, mayBeLocal: true, followsCalls: true }, done),
    ).then(({ value }) => resolve(value), reject);
  });
}

/** A client has only the machine's type, so any name is taken to be a handler. */
export function callsOf(source: Source, call: typeof command | typeof query): object {
  const made = new Map<string, (argument?: unknown, options?: CallOptions) => Promise<unknown>>();
  return new Proxy(
    {},
    {
      get(_, name) {
        // Awaiting or printing a handle must not send a call.
        if (name === Symbol.toPrimitive) return () => '[calls]';
        if (typeof name !== 'string' || RESERVED_NAMES.includes(name)) return undefined;
        if (!made.has(name)) made.set(name, (argument, options) => call(source, name, argument, options));
        return made.get(name);
      },
    },
  );
}
