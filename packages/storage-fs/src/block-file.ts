import { constants } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { FILE_MODE, writeAt } from './disk.ts';
import { errnoOf } from './failures.ts';

export const BLOCK_BYTES = 4096;
const STAGE_BYTES = 2 * 2 ** 20;
/** Undefined where the platform has no such flag. */
const DIRECT = (constants.O_DIRECT as number | undefined) ?? 0;

// O_DSYNC saves a trip to the thread pool. On macOS it leaves the data in the drive's cache, which only
// libuv's fdatasync (F_FULLFSYNC there) flushes.
const SYNCED = process.platform === 'linux' ? constants.O_DSYNC : 0;

/** Shared by the process. There are as many as writes were ever under way at once. */
const idleStages: Uint8Array[] = [];

/** O_DIRECT wants aligned memory, and V8 gives a resizable buffer pages of its own. */
function takeStage(): Uint8Array {
  return idleStages.pop() ?? new Uint8Array(new ArrayBuffer(STAGE_BYTES, { maxByteLength: STAGE_BYTES }));
}

export function inWholeBlocks(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}

/**
 * Writes a file from one place onwards, in whole blocks and past the page cache. Filling the cache with what
 * is seldom read costs several times the CPU of the write itself, and pushes out what the application reads.
 */
export class BlockFile {
  readonly #path: string;
  #flags: number;
  #file: FileHandle;
  /** Where the block begins that the next byte goes into, and what that block holds so far. */
  #blockAt = 0;
  #tail: Uint8Array = new Uint8Array();

  static async open(path: string, flags: number, isCached = false): Promise<BlockFile> {
    flags |= SYNCED | (isCached ? 0 : DIRECT);
    try {
      return new BlockFile(path, flags, await open(path, flags, FILE_MODE));
    } catch (error) {
      return BlockFile.open(path, withoutDirect(flags, error), true);
    }
  }

  private constructor(path: string, flags: number, file: FileHandle) {
    this.#path = path;
    this.#flags = flags;
    this.#file = file;
  }

  /** `tail` is what the file holds from the start of that block up to `position`. */
  moveTo(position: number, tail: Uint8Array): void {
    this.#blockAt = position - tail.length;
    this.#tail = tail;
  }

  /** Durable when done. Zeros follow to the end of a block, and at least `zeros` of them. The next call writes over those. */
  async append(parts: readonly Uint8Array[], zeros = 0): Promise<void> {
    const stage = takeStage();
    try {
      let filled = 0;
      for (let part of [this.#tail, ...parts]) {
        while (filled + part.length > STAGE_BYTES) {
          stage.set(part.subarray(0, STAGE_BYTES - filled), filled);
          part = part.subarray(STAGE_BYTES - filled);
          await this.#write(stage);
          this.#blockAt += STAGE_BYTES;
          filled = 0;
        }
        stage.set(part, filled);
        filled += part.length;
      }
      const padded = Math.min(inWholeBlocks(filled + zeros), STAGE_BYTES);
      await this.#write(stage.fill(0, filled, padded).subarray(0, padded));
      if (SYNCED === 0) await this.#file.datasync();
      const whole = filled - (filled % BLOCK_BYTES);
      this.moveTo(this.#blockAt + filled, stage.slice(whole, filled));
    } finally {
      idleStages.push(stage);
    }
  }

  close(): Promise<void> {
    return this.#file.close();
  }

  async #write(blocks: Uint8Array): Promise<void> {
    try {
      await writeAt(this.#file, this.#blockAt, [blocks]);
    } catch (error) {
      this.#flags = withoutDirect(this.#flags & ~constants.O_TRUNC, error);
      await this.#file.close();
      this.#file = await open(this.#path, this.#flags);
      await this.#write(blocks);
    }
  }
}

/** Some file systems refuse O_DIRECT, and those with larger blocks refuse each write, before it begins. */
function withoutDirect(flags: number, error: unknown): number {
  if (errnoOf(error) !== 'EINVAL' || (flags & DIRECT) === 0) throw error;
  return flags & ~DIRECT;
}
