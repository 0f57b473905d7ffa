import { constants } from 'node:fs';
import { XPaxosError } from '@xpaxos/core';
import type { Extent } from '@xpaxos/core';
import { BLOCK_BYTES, BlockFile } from './block-file.ts';
import { readAt, withFile, ZEROS } from './disk.ts';
import {
  DATA,
  encodeFrame,
  FILE_HEADER_BYTES,
  frameLength,
  MAX_FRAME_BYTES,
  SEAL,
  SEAL_BYTES,
} from './format.ts';
import type { Records, Span } from './format.ts';
import type { Recovered } from './recovery.ts';
import { after, createSegment, extentOf } from './segment.ts';
import type { Segment } from './segment.ts';

const SEGMENT_GROWTH = 4;
const SMALL_FRAME_BYTES = 32 * 1024;
const SMALL_FRAMES_BEFORE_ZEROING = 8;

async function openForFrames({ path }: Segment, position: number): Promise<BlockFile> {
  const begun = position % BLOCK_BYTES;
  const tail = await withFile(path, 'r', (file) => readAt(file, path, position - begun, begun));
  const file = await BlockFile.open(path, constants.O_WRONLY);
  file.moveTo(position, tail);
  return file;
}

/** Appends frames, one at a time. It must not be used again after a disk error, except to close it. */
export class Writer {
  readonly #directory: string;
  readonly #segmentBytes: number;
  readonly #segments: Segment[];
  #current: Segment;
  #file: BlockFile;
  #position: number;
  #endsInRecords: boolean;
  #zeroedUpTo = 0;
  #smallFramesInARow = 0;
  #next: Promise<Segment> | undefined;

  static async open(directory: string, segmentBytes: number, log: Recovered): Promise<Writer> {
    return new Writer(directory, segmentBytes, log, await openForFrames(log.current, log.position));
  }

  private constructor(directory: string, segmentBytes: number, log: Recovered, file: BlockFile) {
    this.#directory = directory;
    this.#segmentBytes = segmentBytes;
    this.#segments = log.segments;
    this.#current = log.current;
    this.#position = log.position;
    this.#endsInRecords = log.endsInRecords;
    this.#file = file;
  }

  /** The offset up to which frames are durable. */
  get reached(): number {
    return this.#current.base + this.#position;
  }

  async append(records: Records): Promise<Extent[]> {
    const length = frameLength(records);
    if (length > MAX_FRAME_BYTES) {
      throw new XPaxosError(
        'TOO_LARGE',
        `An append of ${length} bytes is over the limit of 1 GiB. Split it.`,
      );
    }
    if (this.#position + length + SEAL_BYTES > this.#current.capacity) await this.#rollOver(length);
    const spans = await this.#writeFrame(DATA, records);
    this.#endsInRecords = records.length > 0;
    if (this.#next === undefined && this.#position > this.#current.capacity / 2) {
      this.#next = this.#createNext(0);
      this.#next.catch(() => undefined); // The roll-over reports it.
    }
    return spans.map((span) => extentOf(this.#current, span));
  }

  /** With an empty frame after them, damage to the last records cannot pass for a torn write. */
  async markEnd(): Promise<void> {
    if (this.#endsInRecords) await this.append([]);
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#next, this.#file.close()]);
  }

  async #writeFrame(kind: number, records: Records): Promise<Span[]> {
    const { parts, spans, length } = encodeFrame(this.#current.salt, this.#position, kind, records);
    await this.#file.append(parts, this.#zerosToFollow(length));
    this.#position += length;
    return spans;
  }

  /**
   * A write into blocks that were written before syncs no metadata, which makes a small frame much faster.
   * Zeroing writes every byte twice, though, so it is done only while frames stay small.
   */
  #zerosToFollow(length: number): number {
    this.#smallFramesInARow = length <= SMALL_FRAME_BYTES ? this.#smallFramesInARow + 1 : 0;
    const end = this.#position + length;
    if (this.#smallFramesInARow < SMALL_FRAMES_BEFORE_ZEROING || end <= this.#zeroedUpTo) return 0;
    this.#zeroedUpTo = Math.min(end + ZEROS.length, this.#current.capacity);
    return this.#zeroedUpTo - end;
  }

  /** The next segment exists before the seal names it, and is written to only after. Recovery relies on both. */
  async #rollOver(length: number): Promise<void> {
    const needed = FILE_HEADER_BYTES + length + SEAL_BYTES;
    let next = await this.#next;
    if (next === undefined || next.capacity < needed) next = await this.#createNext(needed);
    await this.#writeFrame(SEAL, [[next.salt]]);
    await this.#file.close();
    this.#file = await openForFrames(next, FILE_HEADER_BYTES);
    this.#segments.push(next);
    this.#current = next;
    this.#position = FILE_HEADER_BYTES;
    this.#zeroedUpTo = 0;
    this.#next = undefined;
  }

  #createNext(atLeast: number): Promise<Segment> {
    const usual = Math.min(this.#current.capacity * SEGMENT_GROWTH, this.#segmentBytes);
    return createSegment(this.#directory, after(this.#current), Math.max(usual, atLeast));
  }
}
