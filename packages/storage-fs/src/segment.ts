import { randomBytes } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import type { Extent } from '@xpaxos/core';
import { inWholeBlocks } from './block-file.ts';
import { readAt, replaceFile } from './disk.ts';
import { corrupt, reading } from './failures.ts';
import {
  decodeFileHeader,
  encodeFileHeader,
  FILE_HEADER_BYTES,
  MAX_SEGMENT_BYTES,
  MIN_SEGMENT_BYTES,
  SALT_BYTES,
  SEGMENT_MAGIC,
} from './format.ts';
import type { FileHeader, Span } from './format.ts';

export interface Segment extends FileHeader {
  readonly path: string;
  /** Extents count bytes as if all segment files lay end to end. This one starts here. */
  readonly base: number;
}

export type Place = Pick<Segment, 'index' | 'base'>;

export const SEGMENT_DRAFT = 'segment.tmp';

export const FIRST: Place = { index: 1, base: 0 };

export function after({ index, base, capacity }: Segment): Place {
  return { index: index + 1, base: base + capacity };
}

export function extentOf(segment: Segment, { position, length }: Span): Extent {
  return { offset: segment.base + position, length };
}

export function segmentPath(directory: string, index: number): string {
  return join(directory, `segment-${String(index).padStart(10, '0')}.wal`);
}

export function segmentIndexes(names: readonly string[]): number[] {
  return names.flatMap((name) => /^segment-(\d{10})\.wal$/.exec(name)?.slice(1) ?? []).map(Number);
}

/**
 * Durably makes an empty segment, replacing an unused one. The file is sparse and has its final size from
 * the start: were it to grow, a truncated file would look like a shorter log.
 */
export async function createSegment(directory: string, place: Place, capacity: number): Promise<Segment> {
  const segment = {
    ...place,
    capacity,
    salt: randomBytes(SALT_BYTES),
    path: segmentPath(directory, place.index),
  };
  const header = encodeFileHeader(SEGMENT_MAGIC, segment);
  await replaceFile(segment.path, join(directory, SEGMENT_DRAFT), header, inWholeBlocks(capacity));
  return segment;
}

export async function loadSegment(file: FileHandle, path: string, place: Place): Promise<Segment> {
  const header = decodeFileHeader(SEGMENT_MAGIC, await readAt(file, path, 0, FILE_HEADER_BYTES), path);
  if (header.index !== place.index) throw corrupt(path, 0, `it holds segment ${header.index}`);
  // The size bounds every read, and Node 20 aborts the process on one of 2 GiB.
  if (header.capacity < MIN_SEGMENT_BYTES || header.capacity > MAX_SEGMENT_BYTES) {
    throw corrupt(path, 0, `no segment has a size of ${header.capacity} bytes`);
  }
  if (!Number.isSafeInteger(place.base + header.capacity)) {
    throw corrupt(path, 0, 'it lies beyond the last offset that a log can have');
  }
  const { size } = await reading(path, 0, file.stat());
  if (size < header.capacity) throw corrupt(path, size, `it was cut short from ${header.capacity} bytes`);
  return { ...header, path, base: place.base };
}
