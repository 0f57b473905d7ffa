import { XPaxosError } from '@xpaxos/core';
import type { Callback, ChunkPart, Done, Extent, Hash, Storage } from '@xpaxos/core';

interface Stored {
  /** Undefined once damaged. */
  bytes: Uint8Array | undefined;
}

interface StoredRecord extends Stored {
  readonly extent: Extent;
  /** The offset after the last record of the same append. */
  readonly appendEnd: number;
}

/** What outlives a close. */
export interface Contents {
  /** By offset, oldest first. */
  readonly records: Map<number, StoredRecord>;
  readonly chunks: Map<Hash, Stored>;
  end: number;
  hasSetAside: boolean;
  isLocked: boolean;
}

export function emptyContents(): Contents {
  return { records: new Map(), chunks: new Map(), end: 0, hasSetAside: false, isLocked: false };
}

export function refuseIfLocked(name: string, { isLocked }: Contents): void {
  if (isLocked) throw new XPaxosError('DATA_DIR_LOCKED', `${name} is in use. Close the replica that has it.`);
}

// A step of its own between records keeps the offsets of empty ones apart.
const spanOf = (record: Uint8Array): number => record.length + 1;

/** Bytes are copied in and out, so that nothing a caller holds is the stored data. */
export class MemoryStorage implements Storage {
  readonly name: string;
  readonly #contents: Contents;
  #isOpen = false;
  #closing: Promise<void> | undefined;

  constructor(name: string, contents: Contents) {
    this.name = name;
    this.#contents = contents;
  }

  async open(replay: (record: Uint8Array, extent: Extent) => void): Promise<{ hasSetAside: boolean }> {
    if (this.#closing) await this.#closing;
    const contents = this.#contents;
    refuseIfLocked(this.name, contents);
    for (const { bytes, extent } of contents.records.values()) {
      if (!bytes)
        throw new XPaxosError('DATA_CORRUPT', `${this.name} is damaged at offset ${extent.offset}.`);
      replay(bytes.slice(), extent);
    }
    contents.isLocked = this.#isOpen = true;
    return { hasSetAside: contents.hasSetAside };
  }

  async setAside(): Promise<void> {
    if (this.#closing) await this.#closing;
    refuseIfLocked(this.name, this.#contents);
    // Nobody could get at records that were kept, so only the fact is.
    this.#contents.records.clear();
    this.#contents.hasSetAside = true;
  }

  discardSetAside(done: Done): void {
    this.#answer(done, (contents): undefined => {
      contents.hasSetAside = false;
    });
  }

  append(records: readonly (readonly Uint8Array[])[], done: Callback<Extent[]>): void {
    this.#answer(done, (contents) => {
      const joined = records.map((parts) => new Uint8Array(Buffer.concat(parts)));
      const appendEnd = joined.reduce((end, bytes) => end + spanOf(bytes), contents.end);
      return joined.map((bytes) => {
        const extent = { offset: contents.end, length: bytes.length };
        contents.records.set(extent.offset, { bytes, extent, appendEnd });
        contents.end += spanOf(bytes);
        return extent;
      });
    });
  }

  read(extents: readonly Extent[], done: Callback<(Uint8Array | undefined)[]>): void {
    this.#answer(done, ({ records }) => extents.map(({ offset }) => records.get(offset)?.bytes?.slice()));
  }

  dropBefore(offset: number, done: Done): void {
    this.#answer(done, ({ records }): undefined => {
      for (const [start, { appendEnd }] of records) {
        if (appendEnd > offset) break;
        records.delete(start);
      }
    });
  }

  putChunk(hash: Hash, chunk: Uint8Array, done: Done): void {
    // It lands only as it finishes, so no earlier `keepChunks` can take it.
    const land: Callback<Uint8Array> = (result) => {
      if (!(result instanceof Uint8Array)) return done(result);
      this.#contents.chunks.set(hash, { bytes: result });
      done(undefined);
    };
    this.#answer(land, () => new Uint8Array(chunk));
  }

  getChunk(hash: Hash, done: Callback<Uint8Array | undefined>): void {
    this.#answer(done, ({ chunks }) => chunks.get(hash)?.bytes?.slice());
  }

  getChunkParts(parts: readonly ChunkPart[], done: Callback<(Uint8Array | undefined)[]>): void {
    this.#answer(done, ({ chunks }) =>
      parts.map(({ hash, offset, length }) => {
        const part = chunks.get(hash)?.bytes?.slice(offset, offset + length);
        return part?.length === length ? part : undefined;
      }),
    );
  }

  keepChunks(hashes: ReadonlySet<Hash>, done: Done): void {
    this.#answer(done, ({ chunks }): undefined => {
      for (const hash of chunks.keys()) if (!hashes.has(hash)) chunks.delete(hash);
    });
  }

  async close(): Promise<void> {
    if (this.#isOpen) {
      this.#isOpen = false;
      // Immediates run in order, so every call under way is answered before this one.
      this.#closing = new Promise((resolve) => {
        setImmediate(() => {
          this.#contents.isLocked = false;
          this.#closing = undefined;
          resolve();
        });
      });
    }
    await this.#closing;
  }

  #answer<T>(done: Callback<T>, act: (contents: Contents) => T): void {
    const result = this.#isOpen
      ? act(this.#contents)
      : new XPaxosError('CLOSED', `The storage in ${this.name} is not open. Open it first.`);
    setImmediate(() => done(result));
  }
}
