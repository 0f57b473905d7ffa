import { readdir } from 'node:fs/promises';
import type { Extent } from '@xpaxos/core';
import { META_NAME, metaPath, writeMeta } from './directory.ts';
import { readAt, removeFile, syncDirectory, withFile, withStoredFile, writeAt, ZEROS } from './disk.ts';
import { corrupt, missing } from './failures.ts';
import { DATA, decodeMeta, FILE_HEADER_BYTES, META_BYTES, SALT_BYTES, SEAL, SEAL_BYTES } from './format.ts';
import type { Meta, Span } from './format.ts';
import { Scanner } from './scanner.ts';
import type { Frame } from './scanner.ts';
import {
  after,
  createSegment,
  extentOf,
  FIRST,
  loadSegment,
  segmentIndexes,
  segmentPath,
} from './segment.ts';
import type { Place, Segment } from './segment.ts';

export type Replay = (record: Uint8Array, extent: Extent) => void;

type Access = 'r' | 'r+';

export interface Recovered {
  /** All segments in use, in order. The writer adds to this list, compaction takes from it, the reader consults it. */
  readonly segments: Segment[];
  readonly current: Segment;
  /** Where the next frame goes in `current`. */
  readonly position: number;
  readonly endsInRecords: boolean;
}

/** Replays the log, or starts one, and leaves it durable. A damaged log is not written to. */
export async function recover(
  directory: string,
  hadLog: boolean,
  firstCapacity: number,
  replay: Replay,
): Promise<Recovered> {
  const names = await readdir(directory);
  const indexes = segmentIndexes(names);
  const recovery = new Recovery(directory, indexes, replay, 'r+');
  if (!names.includes(META_NAME)) {
    if (hadLog || (await recovery.isUsedFrom(FIRST))) throw missing(metaPath(directory));
    return startLog(directory, firstCapacity);
  }
  const meta = await readMeta(metaPath(directory), 'r+');
  const recovered = await recovery.resume(meta);
  // A crash in the middle of a compaction leaves these.
  for (const index of indexes) if (index < meta.index) await removeFile(segmentPath(directory, index));
  return recovered;
}

/** Replays the log as `recover` would, and writes nothing. Gives its segments. */
export async function readLog(directory: string, replay: Replay): Promise<Segment[]> {
  const recovery = new Recovery(directory, segmentIndexes(await readdir(directory)), replay, 'r');
  return (await recovery.resume(await readMeta(metaPath(directory), 'r'))).segments;
}

/** The meta file comes last, so a start that was interrupted can be done again. */
export async function startLog(directory: string, capacity: number): Promise<Recovered> {
  const current = await createSegment(directory, FIRST, capacity);
  await writeMeta(directory, { ...current, reached: 0 });
  return { segments: [current], current, position: FILE_HEADER_BYTES, endsInRecords: false };
}

function readMeta(path: string, access: Access): Promise<Meta> {
  return withStoredFile(path, access, async (file) => {
    if (access === 'r+') await file.datasync();
    return decodeMeta(await readAt(file, path, 0, META_BYTES), path);
  });
}

class Recovery {
  readonly #directory: string;
  readonly #indexes: ReadonlySet<number>;
  readonly #replay: Replay;
  readonly #access: Access;
  readonly #segments: Segment[] = [];
  #last: { readonly path: string; readonly frame: Frame } | undefined;

  constructor(directory: string, indexes: readonly number[], replay: Replay, access: Access) {
    this.#directory = directory;
    this.#indexes = new Set(indexes);
    this.#replay = replay;
    this.#access = access;
  }

  /** Follows the seals from the first segment to the one that has none. */
  async resume(meta: Meta): Promise<Recovered> {
    let next = { place: { index: meta.index, base: meta.base }, salt: meta.salt };
    for (;;) {
      const recovered = await this.#scan(next.place, async (scanner) => {
        const { segment } = scanner;
        if (!segment.salt.equals(next.salt)) throw corrupt(segment.path, 0, 'it belongs to another log');
        this.#segments.push(segment);
        const { position, seal } = await this.#replaySegment(scanner);
        if (seal === undefined) return this.#settleEnd(scanner, position, meta.reached);
        next = { place: after(segment), salt: seal.bytes.subarray(-SALT_BYTES) };
        return undefined;
      });
      if (recovered) return recovered;
    }
  }

  async #replaySegment(scanner: Scanner): Promise<{ position: number; seal?: Frame }> {
    const { segment } = scanner;
    let position = FILE_HEADER_BYTES;
    for (;;) {
      const frame = await scanner.frameAt(position);
      if (frame === undefined) return { position };
      this.#last = { path: segment.path, frame };
      if (frame.kind === SEAL) return { position, seal: frame };
      if (frame.kind !== DATA) throw corrupt(segment.path, position, 'the frame there is of no known kind');
      for (const span of frame.spans) {
        const start = span.position - position;
        // A copy, so that a record which is kept does not keep its neighbours in memory.
        this.#replay(
          new Uint8Array(frame.bytes.subarray(start, start + span.length)),
          extentOf(segment, span),
        );
      }
      position += frame.bytes.length;
    }
  }

  async #settleEnd(scanner: Scanner, position: number, reached: number): Promise<Recovered> {
    const current = scanner.segment;
    if (current.base + position < reached) {
      throw corrupt(current.path, position, 'the frame there is not valid, yet it was once written whole');
    }
    if (position + SEAL_BYTES > current.capacity) {
      throw corrupt(current.path, position, 'its frames leave no room for a seal');
    }
    const remains = await scanner.written(position);
    if ((await isFollowed(scanner, position, remains)) || (await this.isUsedFrom(after(current)))) {
      throw corrupt(current.path, position, 'the frame there is not valid, yet the log goes on after it');
    }
    const last = this.#last;
    const endsInRecords = last?.frame.kind === DATA && last.frame.spans.length > 0;
    const recovered = { segments: this.#segments, current, position, endsInRecords };
    if (this.#access === 'r') return recovered;
    // After a failed sync Linux can serve bytes that it never stored, and will not sync them unless rewritten.
    if (last) await overwrite(last.path, [[last.frame.position, last.frame.bytes]]);
    await overwrite(
      current.path,
      remains.map((stretch) => [stretch.position, ZEROS.subarray(0, stretch.length)]),
    );
    await syncDirectory(this.#directory);
    return recovered;
  }

  /** One empty segment may wait beyond the end of the log. Anything more means that the log went further. */
  async isUsedFrom(place: Place): Promise<boolean> {
    if ([...this.#indexes].some((index) => index > place.index)) return true;
    if (!this.#indexes.has(place.index)) return false;
    return this.#scan(place, async (scanner) => (await scanner.written(FILE_HEADER_BYTES)).length > 0);
  }

  async #scan<T>(place: Place, use: (scanner: Scanner) => Promise<T>): Promise<T> {
    const path = segmentPath(this.#directory, place.index);
    if (!this.#indexes.has(place.index)) throw missing(path);
    return withStoredFile(path, this.#access, async (file) => {
      // The directory may have been copied here a moment ago, so even old segments can be unsynced.
      if (this.#access === 'r+') await file.datasync();
      return use(new Scanner(file, await loadSegment(file, path, place)));
    });
  }
}

/** A frame is begun only once the one before is durable, so any trace of a later one rules out a torn write. */
async function isFollowed(scanner: Scanner, position: number, remains: readonly Span[]): Promise<boolean> {
  const header = await scanner.headerAt(position);
  if (header) return (await scanner.written(position + header.length)).length > 0;
  for (const stretch of remains) if (await scanner.hasHeaderIn(stretch)) return true;
  return false;
}

async function overwrite(path: string, writes: readonly (readonly [number, Buffer])[]): Promise<void> {
  if (writes.length === 0) return;
  await withFile(path, 'r+', async (file) => {
    for (const [position, bytes] of writes) await writeAt(file, position, [bytes]);
    await file.datasync();
  });
}
