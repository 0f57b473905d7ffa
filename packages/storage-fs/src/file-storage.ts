import type { FileHandle } from 'node:fs/promises';
import { resolve } from 'node:path';
import { XPaxosError } from '@xpaxos/core';
import type { Callback, Extent, Storage } from '@xpaxos/core';
import { lockDirectory } from './directory.ts';
import { openFailed, storageFailed, unusable } from './failures.ts';
import type { Records } from './format.ts';
import { Reader } from './reader.ts';
import { recover } from './recovery.ts';
import type { Replay } from './recovery.ts';
import { MAX_FRAME_BYTES, Writer } from './writer.ts';

export interface FileStorageOptions {
  /** The size that segment files grow to: 4 KiB to 1 GiB, 64 MiB by default. It may differ between starts. */
  readonly segmentBytes?: number;
}

const MIN_SEGMENT_BYTES = 4096;
const FIRST_SEGMENT_BYTES = 1024 * 1024;
const DEFAULT_SEGMENT_BYTES = 64 * 1024 * 1024;

/** A write-ahead log in `directory`. The disk is not touched before `open`. */
export function fileStorage(directory: string, options: FileStorageOptions = {}): Storage {
  const { segmentBytes = DEFAULT_SEGMENT_BYTES } = options;
  if (typeof directory !== 'string' || directory === '' || directory.includes('\0')) {
    throw unusable(JSON.stringify(directory), 'it is not a path. Give one such as "./data"');
  }
  if (!Number.isInteger(segmentBytes) || segmentBytes < MIN_SEGMENT_BYTES || segmentBytes > MAX_FRAME_BYTES) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `segmentBytes is ${segmentBytes}. Give a whole number from ${MIN_SEGMENT_BYTES} to ${MAX_FRAME_BYTES}.`,
    );
  }
  return new FileStorage(resolve(directory), segmentBytes);
}

interface OpenLog {
  readonly lock: FileHandle;
  readonly writer: Writer;
  readonly reader: Reader;
}

class FileStorage implements Storage {
  readonly name: string;
  readonly #segmentBytes: number;
  readonly #calls = new Set<Promise<unknown>>();
  #log: OpenLog | undefined;
  #closing: Promise<void> | undefined;
  #appending = false;
  #failure: XPaxosError | undefined;

  constructor(directory: string, segmentBytes: number) {
    this.name = directory;
    this.#segmentBytes = segmentBytes;
  }

  open(replay: Replay): Promise<void> {
    const opening = this.#open(replay, this.#closing);
    this.#closing = undefined;
    const forget = (): boolean => this.#calls.delete(opening);
    this.#calls.add(opening);
    opening.then(forget, forget);
    return opening;
  }

  append(records: Records, done: Callback<Extent[]>): void {
    this.#answer(this.#append(records), done);
  }

  read(extents: readonly Extent[], done: Callback<Uint8Array[]>): void {
    this.#answer(this.#read(extents), done);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #open(replay: Replay, earlierClose: Promise<void> | undefined): Promise<void> {
    await earlierClose;
    let lock: FileHandle | undefined;
    let insideReplay = false as boolean;
    try {
      lock = await lockDirectory(this.name);
      const firstCapacity = Math.min(FIRST_SEGMENT_BYTES, this.#segmentBytes);
      const log = await recover(this.name, lock, firstCapacity, (record, extent) => {
        insideReplay = true;
        replay(record, extent);
        insideReplay = false;
      });
      const writer = await Writer.open(this.name, this.#segmentBytes, log);
      this.#log = { lock, writer, reader: new Reader(log.segments) };
      this.#failure = undefined;
    } catch (error) {
      await lock?.close();
      throw insideReplay ? error : openFailed(this.name, error);
    }
  }

  async #append(records: Records): Promise<Extent[]> {
    const { writer } = this.#openLog();
    if (this.#failure) throw this.#failure;
    if (this.#appending) {
      throw new XPaxosError('INTERNAL', 'Two appends overlap. Wait for one to finish before the next.');
    }
    this.#appending = true;
    try {
      return await writer.append(records);
    } catch (error) {
      // A later sync could succeed although these bytes are lost, so the first failure is final.
      throw (this.#failure = storageFailed(this.name, error));
    } finally {
      this.#appending = false;
    }
  }

  async #read(extents: readonly Extent[]): Promise<Uint8Array[]> {
    return this.#openLog().reader.read(extents);
  }

  async #close(): Promise<void> {
    await Promise.allSettled(this.#calls);
    if (this.#log === undefined) return;
    const { lock, writer, reader } = this.#log;
    this.#log = undefined;
    // All records are durable already. Without the mark, the log is as a crash would have left it.
    if (this.#failure === undefined) await writer.markEnd().catch(() => undefined);
    await Promise.allSettled([writer.close(), reader.close()]);
    await lock.close();
  }

  #openLog(): OpenLog {
    if (this.#log && this.#closing === undefined) return this.#log;
    throw new XPaxosError('CLOSED', `The storage in ${this.name} is not open. Open it first.`);
  }

  #answer<T>(call: Promise<T>, done: Callback<T>): void {
    const settle = (result: T | XPaxosError): void => {
      this.#calls.delete(call);
      done(result);
    };
    this.#calls.add(call);
    call.then(settle, (error: unknown) => settle(storageFailed(this.name, error)));
  }
}
