import { DEFAULT_TIMEOUT_MS } from '../client/call.ts';
import { compacted, readLog, type Range } from '../client/log-reader.ts';
import type { Source } from '../client/source.ts';
import { isRejection, Rejection, XPaxosError } from '../errors.ts';
import { encodeOperation, OperationKind } from '../machine/operations.ts';
import { CALL_OPTIONS, command, COMMAND_OPTIONS, query, QUERY_OPTIONS, submit } from './calls.ts';
import { BaseHandle, type HandleParts } from './handle.ts';
import type { Appended, AppendOptions, Log, LogRecord, ReadOptions, TailOptions } from './log-types.ts';
import { checkIndex, checkOptions, isLocal } from './options.ts';
import { parseCursor, toReceipt, toRecord } from './records.ts';
import type { CallOptions, QueryOptions } from './types.ts';
import { iterate, within } from './waiting.ts';

const APPEND_OPTIONS = [...COMMAND_OPTIONS, 'ifLastIndex'];

/** The machine's refusals travel as codes. Here they get their words. */
function explained(error: unknown, index: number): never {
  if (!isRejection(error)) throw error;
  const { firstIndex, lastIndex } = error.details as { firstIndex: number; lastIndex: number };
  if (error.code === 'COMPACTED') throw compacted(index, firstIndex);
  const message =
    error.code === 'CONFLICT'
      ? `The last index was ${lastIndex}, not ${index}, so nothing was appended. Read what is new, and decide again.`
      : `Index ${index} is beyond the log, which ends at ${lastIndex}. Check the index.`;
  throw new Rejection(error.code, error.details, message);
}

function startOf({ from, after }: TailOptions): Pick<Range, 'from' | 'after'> {
  const cursor = parseCursor(after);
  if (cursor && from !== undefined)
    throw new XPaxosError('BAD_CONFIG', 'Give either "from" or "after", not both.');
  return { from: from === undefined ? undefined : checkIndex('from', from, 1), after: cursor };
}

/** A handle on the replicated log. */
export class LogHandle<Value> extends BaseHandle implements Log<Value> {
  readonly #source: Source;

  constructor(parts: HandleParts) {
    super(parts);
    this.#source = parts.source;
  }

  append(value: Value, options?: AppendOptions): Promise<Appended> {
    if (options?.ifLastIndex !== undefined) return this.#appendIf(value, options);
    return command(this.#source, 'append', value, options, APPEND_OPTIONS) as Promise<Appended>;
  }

  tail(options: TailOptions = {}): AsyncIterableIterator<LogRecord<Value>> {
    checkOptions(options, ['from', 'after', 'signal']);
    const range = { ...startOf(options), to: Number.MAX_SAFE_INTEGER, isLive: true, mayBeLocal: true };
    return this.#records(range, Infinity, options.signal);
  }

  read(options: ReadOptions = {}): AsyncIterableIterator<LogRecord<Value>> {
    checkOptions(options, ['from', 'after', 'to', ...QUERY_OPTIONS]);
    const { to = Infinity, timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
    const last = to === Infinity ? Number.MAX_SAFE_INTEGER : checkIndex('to', to, 0);
    const range = { ...startOf(options), to: last, isLive: false, mayBeLocal: isLocal(options) };
    return this.#records(range, timeoutMs, signal);
  }

  firstIndex(options?: QueryOptions): Promise<number> {
    return query(this.#source, 'firstIndex', undefined, options) as Promise<number>;
  }

  lastIndex(options?: QueryOptions): Promise<number> {
    return query(this.#source, 'lastIndex', undefined, options) as Promise<number>;
  }

  async trim(options: CallOptions & { readonly before: number }): Promise<void> {
    const before = checkIndex('before', (options as typeof options | undefined)?.before, 0);
    await command(this.#source, 'trim', { before }, options, ['before', ...CALL_OPTIONS]).catch(
      (error: unknown) => explained(error, before),
    );
  }

  async receipt(index: number, options?: CallOptions): Promise<string> {
    checkOptions(options, CALL_OPTIONS);
    const operation = encodeOperation(OperationKind.query, 'proof', checkIndex('index', index, 1));
    const { core } = this.#source;
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options ?? {};
    const deadline = core.options.clock.monotonic() + timeoutMs;
    await within<undefined>(core, { timeoutMs, signal }, (done) =>
      core.calls.afterWrites(() => done(undefined)),
    );
    const rest = { timeoutMs: Math.ceil(deadline - core.options.clock.monotonic()), signal };
    return new Promise<string>((resolve, reject) =>
      submit(
        core.proofs,
        'proof',
        operation,
        rest,
        (_, __, reply) => resolve(toReceipt(reply, core.options.verifier.roster)),
        reject,
      ),
    ).catch((error: unknown) => explained(error, index));
  }

  async #appendIf(value: Value, options: AppendOptions): Promise<Appended> {
    const ifLastIndex = checkIndex('ifLastIndex', options.ifLastIndex, 0);
    const appending = command(this.#source, 'appendIf', { ifLastIndex, value }, options, APPEND_OPTIONS);
    return (await appending.catch((error: unknown) => explained(error, ifLastIndex))) as Appended;
  }

  #records(range: Range, timeoutMs: number, signal?: AbortSignal): AsyncIterableIterator<LogRecord<Value>> {
    return iterate(this.#source.core, { timeoutMs, signal }, readLog(this.#source, range), toRecord<Value>);
  }
}
