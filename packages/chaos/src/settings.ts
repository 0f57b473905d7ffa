import type { Settings } from '@xpaxos/core';

export const REPLICAS: readonly number[] = [0, 1, 2, 3, 4];

export const SETTINGS = {
  // Generous, since a replica that waits longer for a core is one more fault than the schedule knows of.
  deltaMs: 400,
  skewMs: 1000,
  // A few seconds of load, so that a replica which was away needs a transfer.
  checkpointBytes: 128 * 1024,
  // Far longer than any call is repeated for, yet ids and their pages expire in a long run.
  idWindow: 5 * 60_000,
} satisfies Partial<Settings>;

/** Of a host, and of the replica that it begins with. */
export function nameOf(replica: number): string {
  return `r${replica}`;
}

/** Later replicas on host 2 have ids such as `r2-7`. */
export function hostOf(id: string): number {
  return parseInt(id.slice(1));
}
