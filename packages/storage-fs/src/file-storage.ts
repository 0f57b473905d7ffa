import type { FileHandle } from 'node:fs/promises';
import { resolve } from 'node:path';
import { XPaxosError } from '@xpaxos/core';
import type { Callback, ChunkPart, Done, Extent, Hash, Storage } from '@xpaxos/core';
import { Chunks } from './chunks.ts';
import { Compactor } from './compactor.ts';
import { hadLog, isStamped, lockDirectory, refuseNewerLog, setAsideFolders, stamp } from './directory.ts';
import { isCorrupt, openFailed, storageFailed, unusable } from './failures.ts';
import { MAX_FRAME_BYTES, MIN_SEGMENT_BYTES, type Records } from './format.ts';
import { deleting } from './limit.ts';
import { Reader, type ReadRecords } from './reader.ts';
import { recover, startLog } from './recovery.ts';
import type { Replay } from './recovery.ts';
import { discardSetAside, moveLogAside } from './set-aside.ts';
import { Writer } from './writer.ts';

export interface FileStorageOptions {
  /** The size that segment files grow to: 4 KiB to 1 GiB, 64 MiB by default. It may differ between starts. */
  readonly segmentBytes?: number;
}

const FIRST_SEGMENT_BYTES = 1024 * 1024;
const DEFAULT_SEGMENT_BYTES = 64 * 1024 * 1024;

/** A write-ahead log and the chunks of checkpoints, in `directory`. The disk is not touched before `open`. */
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
  readonly compactor: Compactor;
  readonly chunks: Chunks;
}

interface Opened {
  readonly hasSetAside: boolean;
}

class FileStorage implements Storage {
  readonly name: string;
  readonly #segmentBytes: number;
  readonly #firstSegmentBytes: number;
  readonly #calls = new Set<Promise<unknown>>();
  #log: OpenLog | undefined;
  #closing: Promise<void> | undefined;
  #appending = false;
  #failure: XPaxosError | undefined;

  constructor(directory: string, segmentBytes: number) {
    this.name = directory;
    this.#segmentBytes = segmentBytes;
    this.#firstSegmentBytes = Math.min(FIRST_SEGMENT_BYTES, segmentBytes);
  }

  open(replay: Replay): Promise<Opened> {
    const opening = this.#open(replay, this.#closing);
    this.#closing = undefined;
    return this.#track(opening);
  }

  setAside(): Promise<void> {
    const moving = this.#setAside(this.#closing);
    this.#closing = undefined;
    return this.#track(moving);
  }

  discardSetAside(done: Done): void {
    this.#change(() => deleting(() => discardSetAside(this.name)), done);
  }

  append(records: Records, done: Callback<Extent[]>): void {
    this.#answer(this.#append(records), done);
  }

  read(extents: readonly Extent[], done: Callback<ReadRecords>): void {
    this.#answer(this.#read(extents), done);
  }

  dropBefore(offset: number, done: Done): void {
    this.#change(({ compactor }) => compactor.dropBefore(offset), done);
  }

  putChunk(hash: Hash, chunk: Uint8Array, done: Done, isReadSoon = false): void {
    // The caller sees a put as finished only when `done` runs, so the chunk is protected until just then.
    const release = this.#log?.chunks.protect(hash);
    this.#change(
      ({ chunks }) => chunks.put(hash, chunk, isReadSoon),
      (error) => {
        release?.();
        done(error);
      },
    );
  }

  getChunk(hash: Hash, done: Callback<Uint8Array | undefined>): void {
    this.#answer(this.#getChunk(hash), done);
  }

  getChunkParts(parts: readonly ChunkPart[], done: Callback<(Uint8Array | undefined)[]>): void {
    this.#answer(this.#getChunkParts(parts), done);
  }

  keepChunks(hashes: ReadonlySet<Hash>, done: Done): void {
    this.#change(({ chunks }) => chunks.keep(hashes), done);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #open(replay: Replay, earlierClose: Promise<void> | undefined): Promise<Opened> {
    await earlierClose;
    let lock: FileHandle | undefined;
    let insideReplay = false as boolean;
    try {
      lock = await lockDirectory(this.name);
      return await this.#openLocked(lock, (record, extent) => {
        insideReplay = true;
        replay(record, extent);
        insideReplay = false;
      });
    } catch (error) {
      await lock?.close();
      throw insideReplay ? error : openFailed(this.name, error);
    }
  }

  async #openLocked(lock: FileHandle, replay: Replay): Promise<Opened> {
    const directory = this.name;
    const stamped = await isStamped(directory, lock);
    const log = await recover(
      directory,
      await hadLog(directory, lock),
      this.#firstSegmentBytes,
      replay,
    ).catch(async (error: unknown) => {
      if (isCorrupt(error)) await refuseNewerLog(directory);
      throw error;
    });
    if (!stamped) await stamp(lock);
    const chunks = await Chunks.open(directory);
    const hasSetAside = (await setAsideFolders(directory)).length > 0;
    const writer = await Writer.open(directory, this.#segmentBytes, log);
    const reader = new Reader(log.segments);
    const compactor = new Compactor(directory, log.segments, writer, reader);
    this.#log = { lock, writer, reader, compactor, chunks };
    this.#failure = undefined;
    return { hasSetAside };
  }

  async #setAside(earlierClose: Promise<void> | undefined): Promise<void> {
    await earlierClose;
    if (this.#log) throw new XPaxosError('INTERNAL', 'An open log cannot be set aside. Close it first.');
    let lock: FileHandle | undefined;
    try {
      lock = await lockDirectory(this.name);
      await isStamped(this.name, lock); // For its refusal of a newer format.
      await refuseNewerLog(this.name);
      await moveLogAside(this.name);
      await startLog(this.name, this.#firstSegmentBytes);
    } catch (error) {
      throw openFailed(this.name, error);
    } finally {
      await lock?.close();
    }
  }

  async #append(records: Records): Promise<Extent[]> {
    const { writer } = this.#writableLog();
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

  async #read(extents: readonly Extent[]): Promise<ReadRecords> {
    return this.#openLog().reader.read(extents);
  }

  async #getChunk(hash: Hash): Promise<Uint8Array | undefined> {
    return this.#openLog().chunks.get(hash);
  }

  async #getChunkParts(parts: readonly ChunkPart[]): Promise<(Uint8Array | undefined)[]> {
    return this.#openLog().chunks.getParts(parts);
  }

  async #close(): Promise<void> {
    await Promise.allSettled(this.#calls);
    if (this.#log === undefined) return;
    const { lock, writer, reader, chunks } = this.#log;
    this.#log = undefined;
    // All records are durable already. Without the mark, the log is as a crash would have left it.
    if (this.#failure === undefined) await writer.markEnd().catch(() => undefined);
    await Promise.allSettled([writer.close(), reader.close(), chunks.close()]);
    await lock.close();
  }

  #openLog(): OpenLog {
    if (this.#log && this.#closing === undefined) return this.#log;
    throw new XPaxosError('CLOSED', `The storage in ${this.name} is not open. Open it first.`);
  }

  #writableLog(): OpenLog {
    const log = this.#openLog();
    if (this.#failure) throw this.#failure;
    return log;
  }

  #change(change: (log: OpenLog) => Promise<void>, done: Done): void {
    const run = async (): Promise<undefined> => {
      await change(this.#writableLog());
    };
    this.#answer(run(), done);
  }

  #track<T>(call: Promise<T>): Promise<T> {
    const forget = (): boolean => this.#calls.delete(call);
    this.#calls.add(call);
    call.then(forget, forget);
    return call;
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
