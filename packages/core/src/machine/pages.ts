import type { Cluster } from '../config/cluster.ts';
import type { Job } from '../job.ts';
import type { ChunkPart, Hash } from '../ports.ts';
import { CHUNK_BYTES } from './state/held-state.ts';

/**
 * The part of the replicated state that lives on disk: chunks that never change, named by their hashes. A checkpoint
 * lists them without writing them again, and they are transferred and repaired like any other chunk.
 */
export interface Pages {
  /** The size to aim for. */
  readonly pageBytes: number;
  /** It can be read back at once, and is written later. */
  add(page: Uint8Array, holds: 'records' | 'index'): Hash;
  /** Undefined unless it is in memory. */
  peek(hash: Hash): Uint8Array | undefined;
  /** Waits for the disk, and for a repair if need be. A `peek` that follows at once finds the page. */
  read(hash: Hash): Job<Uint8Array>;
  /** The caller checks the parts, and reads the whole page if one is bad. */
  readParts(parts: readonly ChunkPart[]): Job<(Uint8Array | undefined)[]>;
  /** Waits while too many pages are unwritten. */
  makeRoom(): Job<void>;
}

/** Thrown by a handler that has changed nothing, and is run again once the page is in memory. */
export class PageNeeded extends Error {
  readonly hash: Hash;

  constructor(hash: Hash) {
    super('a page is not in memory');
    this.hash = hash;
  }
}

/** Replicas must agree on where pages end, so changing this changes the stored format. */
export function pageBytesOf({ checkpointBytes, windowBytes }: Cluster): number {
  return Math.min(CHUNK_BYTES, Math.floor(checkpointBytes / 8), Math.floor(windowBytes / 4));
}
