import { closeSync, constants, fstatSync, openSync, read, readSync } from 'node:fs';
import { mkdir, open, readdir, rename, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { XPaxosError } from '@xpaxos/core';
import type { ChunkPart, Hash } from '@xpaxos/core';
import { BlockFile, inWholeBlocks } from './block-file.ts';
import { CHUNKS_NAME } from './directory.ts';
import { DIRECTORY_MODE, isBlank, readAt, removeFile, syncDirectory } from './disk.ts';
import { errnoOf, ignoring } from './failures.ts';
import { capacityIn, CHUNK_MAGIC, encodeFileHeader, FILE_HEADER_BYTES, SALT_BYTES } from './format.ts';
import { deleting, inBackground } from './limit.ts';

const MAX_CHUNK_BYTES = 64 * 1024 * 1024;
const HASH = /^[0-9a-f]{64}$/;
const DRAFT = /^\d+\.tmp$/;
/** These say nothing about the chunk, which must not be given up for them. */
const SHORTAGES = ['EMFILE', 'ENFILE', 'ENOMEM'];

const PART_SLICE_MS = 4;
const NEW_FILE = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC;

function asMissing(error: unknown): undefined {
  if (SHORTAGES.includes(errnoOf(error) ?? '')) throw error;
}

function headerOf(hash: Hash, length: number): Buffer {
  const salt = Buffer.from(hash, 'hex').subarray(0, SALT_BYTES);
  return encodeFileHeader(CHUNK_MAGIC, { index: 0, capacity: length, salt });
}

/** Zeros fill the last block, since cutting them off would take another write and sync. */
function chunkIn(file: Buffer, hash: Hash): Uint8Array | undefined {
  if (file.length < FILE_HEADER_BYTES) return undefined;
  const length = capacityIn(file);
  const end = FILE_HEADER_BYTES + length;
  const isWhole =
    end <= file.length &&
    headerOf(hash, length).equals(file.subarray(0, FILE_HEADER_BYTES)) &&
    isBlank(file.subarray(end));
  return isWhole ? new Uint8Array(file.buffer, file.byteOffset + FILE_HEADER_BYTES, length) : undefined;
}

/** The chunks of checkpoints, one file per hash. */
export class Chunks {
  readonly #folder: string;
  readonly #putsUnderWay = new Set<{ readonly hash: Hash }>();
  /** For each `keep` under way, the hashes that it must spare. */
  readonly #sweeps = new Set<Set<Hash>>();
  #removal: { readonly hash: Hash; readonly finished: Promise<void> } | undefined;
  #nextSync: Promise<void> | undefined;
  /** The folder, held open from the first put on. */
  #handle: Promise<FileHandle> | undefined;
  #drafts = 0;

  static async open(directory: string): Promise<Chunks> {
    const folder = join(directory, CHUNKS_NAME);
    await mkdir(folder, DIRECTORY_MODE).catch(ignoring('EEXIST'));
    await syncDirectory(directory);
    for (const name of await readdir(folder)) if (DRAFT.test(name)) await removeFile(join(folder, name));
    // A killed process may have left names unsynced, and the caller will rely on any chunk that it can get.
    await syncDirectory(folder);
    return new Chunks(folder);
  }

  /** For reading only: it makes and removes nothing. */
  static existing(directory: string): Chunks {
    return new Chunks(join(directory, CHUNKS_NAME));
  }

  private constructor(folder: string) {
    this.#folder = folder;
  }

  /** Every `keep` that is under way, or is called before the returned function, spares this chunk. */
  protect(hash: Hash): () => void {
    const put = { hash };
    this.#putsUnderWay.add(put);
    for (const spared of this.#sweeps) spared.add(hash);
    return () => void this.#putsUnderWay.delete(put);
  }

  async put(hash: Hash, chunk: Uint8Array, isReadSoon: boolean): Promise<void> {
    if (!HASH.test(hash)) {
      throw new XPaxosError('INTERNAL', 'A chunk has a bad name. Name it by its SHA-256 in lower-case hex.');
    }
    if (chunk.length > MAX_CHUNK_BYTES) {
      throw new XPaxosError(
        'TOO_LARGE',
        `A chunk of ${chunk.length} bytes is over the limit of 64 MiB. Split it.`,
      );
    }
    // It is too late to stop this removal, and it must not overtake the new file.
    if (this.#removal?.hash === hash) await Promise.allSettled([this.#removal.finished]);
    await inBackground(() => this.#write(hash, chunk, isReadSoon));
    await this.#syncFolder();
  }

  async get(hash: Hash): Promise<Uint8Array | undefined> {
    if (!HASH.test(hash)) return undefined;
    return inBackground(() => this.#read(hash)).catch(asMissing);
  }

  /** On this thread, in slices: a trip to the pool would cost ten times as much as a part that is cached. */
  async getParts(parts: readonly ChunkPart[]): Promise<(Uint8Array | undefined)[]> {
    const found: (Uint8Array | undefined)[] = [];
    let sliceEnds = performance.now() + PART_SLICE_MS;
    for (const part of parts) {
      found.push(HASH.test(part.hash) ? this.#readPart(part) : undefined);
      if (performance.now() < sliceEnds) continue;
      await setImmediate();
      sliceEnds = performance.now() + PART_SLICE_MS;
    }
    return found;
  }

  async keep(hashes: ReadonlySet<Hash>): Promise<void> {
    const spared = new Set(hashes);
    for (const { hash } of this.#putsUnderWay) spared.add(hash);
    this.#sweeps.add(spared);
    await deleting(() => this.#sweep(spared)).finally(() => this.#sweeps.delete(spared));
  }

  /** Once no put is under way. */
  async close(): Promise<void> {
    await (await this.#handle)?.close();
  }

  async #write(hash: Hash, chunk: Uint8Array, isReadSoon: boolean): Promise<void> {
    const draft = join(this.#folder, `${++this.#drafts}.tmp`);
    try {
      const file = await BlockFile.open(draft, NEW_FILE, isReadSoon);
      await file.append([headerOf(hash, chunk.length), chunk]).finally(() => file.close());
      await rename(draft, join(this.#folder, hash));
    } catch (error) {
      await Promise.allSettled([removeFile(draft)]);
      throw error;
    }
  }

  /** One sync serves every rename that finished before it began. */
  #syncFolder(): Promise<void> {
    return (this.#nextSync ??= inBackground(async () => {
      this.#nextSync = undefined;
      this.#handle ??= open(this.#folder, 'r').catch((error: unknown) => {
        this.#handle = undefined;
        throw error;
      });
      await (await this.#handle).sync();
    }));
  }

  /** One trip to the pool, not four, so that reading ahead goes on while a busy reader holds this thread. */
  async #read(hash: Hash): Promise<Uint8Array | undefined> {
    const path = join(this.#folder, hash);
    const file = openSync(path, 'r');
    try {
      const { size } = fstatSync(file);
      if (size > inWholeBlocks(FILE_HEADER_BYTES + MAX_CHUNK_BYTES)) return undefined;
      return chunkIn(
        await readAt({ read: (...range) => promisify(read)(file, ...range) }, path, 0, size),
        hash,
      );
    } finally {
      closeSync(file);
    }
  }

  #readPart({ hash, offset, length }: ChunkPart): Uint8Array | undefined {
    let file: number | undefined;
    try {
      file = openSync(`${this.#folder}/${hash}`, 'r');
      const part = Buffer.allocUnsafe(length);
      if (readSync(file, part, 0, length, FILE_HEADER_BYTES + offset) !== length) return undefined;
      // Only a part that ends in a zero can have reached into those that fill the last block.
      if (part.at(-1) !== 0) return part;
      const header = Buffer.alloc(FILE_HEADER_BYTES);
      readSync(file, header, 0, header.length, 0);
      return offset + length <= capacityIn(header) ? part : undefined;
    } catch (error) {
      asMissing(error);
      return undefined;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  async #sweep(spared: ReadonlySet<Hash>): Promise<void> {
    for (const hash of await readdir(this.#folder)) {
      if (!HASH.test(hash) || spared.has(hash)) continue;
      const finished = removeFile(join(this.#folder, hash));
      this.#removal = { hash, finished };
      await finished;
    }
  }
}
