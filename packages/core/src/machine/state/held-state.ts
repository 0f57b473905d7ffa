import type { Archive } from '../archive.ts';

/** No chunk of a machine's state is larger. */
export const CHUNK_BYTES = 2 ** 20;

/** One state, frozen at one position, given out in chunks that are the same on every replica. */
export interface Snapshot {
  /**
   * Does a millisecond's work or less. Gives the next chunk, 'pending' if none is complete yet, or 'done'.
   * 'waiting' means that only the `wake` given to `snapshot` is worth stepping again for. It may throw.
   */
  step(): Uint8Array | 'pending' | 'waiting' | 'done';
  /** The work so far, in bytes or their equivalent. It never falls, and ends the same on every replica. */
  readonly cost: number;
  cancel(): void;
}

/** Builds a state from the chunks of a snapshot, which were checked against their certified hashes. */
export interface Restoration {
  /** Only after `step` gave 'hungry'. Undefined follows the last chunk. */
  feed(chunk: Uint8Array | undefined): void;
  /** Does a millisecond's work or less. 'waiting' is as for a Snapshot. It may throw. */
  step(): HeldState | 'pending' | 'waiting' | 'hungry';
  cancel(): void;
}

/** A machine's state, and the only way to it. */
export interface HeldState {
  /** The records, if the machine is the log. */
  readonly history?: Archive;
  /** Keeps what `action` changed only if it returns. */
  command<T>(action: (state: unknown) => T): T;
  /** `action` cannot change the state. */
  query<T>(action: (state: unknown) => T): T;
  /** Commands go on meanwhile, and do not show in it. One at a time. */
  snapshot(wake: () => void): Snapshot;
}

/** How one machine's state is made. */
export interface StateKind {
  initial(): HeldState;
  restore(wake: () => void): Restoration;
  /** Makes a state of this kind from an older version's, which may be of another. It throws as a command does. */
  migrate(older: HeldState, convert: (state: unknown) => unknown): HeldState;
}
