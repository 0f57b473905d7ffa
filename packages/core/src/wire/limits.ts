import type { Settings } from '../config/cluster.ts';

export const MAX_OPERATIONS_PER_BUNDLE = 4096;
export const MAX_ENTRIES_IN_FLIGHT = 64;
export const MAX_BUNDLES_PER_ENTRY = 1024;
export const MAX_ENTRIES_PER_MESSAGE = 2048;
export const QUEUED_WINDOWS_PER_KEY = 4;

// Small items count for more than their bytes, so that a window also bounds the work of checking it.
export const ENTRY_WEIGHT = 1024;
export const BUNDLE_WEIGHT = 2048;
export const OPERATION_WEIGHT = 48;

/** A bundle stops executing once its results pass this; the client sends the rest again. */
export const RESULT_BYTES_PER_BUNDLE = 2 ** 20;

/** Fits a report or the largest reply, with its statements. */
export function maxFrameBytes({ windowBytes }: Settings): number {
  return windowBytes + 2 * RESULT_BYTES_PER_BUNDLE;
}
