import type { Appended } from '../machine/log-machine.ts';
import type { Monitored } from './metrics-types.ts';
import type { CallOptions, CommandOptions, Handle, QueryOptions } from './types.ts';

export type { Appended };

export interface LogRecord<Value = unknown> extends Appended {
  readonly value: Value;
  /** Store it beside a projection, and give it to `tail` as `after`. */
  readonly cursor: string;
}

export interface AppendOptions extends CommandOptions {
  /** Fails with CONFLICT unless this is the last index, which is 0 in a new log. */
  readonly ifLastIndex?: number | undefined;
}

/** With neither `from` nor `after`, it begins at the first record that is still held. */
export interface TailOptions extends Pick<CallOptions, 'signal'> {
  readonly from?: number | undefined;
  readonly after?: string | null | undefined;
}

/** The deadline is for each step, however long the whole takes. */
export interface ReadOptions extends TailOptions, QueryOptions {
  /** The last index to give. */
  readonly to?: number | undefined;
}

export interface Log<Value = unknown> extends Handle {
  /** Resolves once the record is final, and on t+1 disks. */
  append(value: Value, options?: AppendOptions): Promise<Appended>;
  /** History and then live records, once and in order, for as long as it is read. */
  tail(options?: TailOptions): AsyncIterableIterator<LogRecord<Value>>;
  /** Those records of a range that the log has when the reading begins. */
  read(options?: ReadOptions): AsyncIterableIterator<LogRecord<Value>>;
  /** One more than `lastIndex` if no record is held. */
  firstIndex(options?: QueryOptions): Promise<number>;
  lastIndex(options?: QueryOptions): Promise<number>;
  /** Lets go of the records below an index. */
  trim(options: CallOptions & { readonly before: number }): Promise<void>;
  /** Proof of one record, for `verifyReceipt`. */
  receipt(index: number, options?: CallOptions): Promise<string>;
}

export interface LogReplica<Value = unknown> extends Log<Value>, Monitored {
  readonly id: string;
}
