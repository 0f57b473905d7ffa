import type { Cluster } from '@xpaxos/core';
import { Process } from '../world/process.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import { Violation } from './violation.ts';

export interface Footprint {
  /** Objects, and the values that they and their collections hold. */
  readonly items: number;
  /** In byte arrays. Views of the same bytes each count. */
  readonly bytes: number;
}

/** Clocks and links belong to the simulator, and lead to everything else in it. */
function isOutside(value: object): boolean {
  return value instanceof Process || 'bufferedBytes' in value;
}

/** What can be reached from `root` through properties and collections. Closures are not looked into. */
export function footprintOf(root: object): Footprint {
  const seen = new Set<object>([root]);
  let [items, bytes] = [0, 0];
  for (const value of seen) {
    if (value instanceof Uint8Array) {
      bytes += value.length;
      continue;
    }
    const children: unknown[] =
      value instanceof Map || value instanceof Set
        ? [...value.keys(), ...value.values()]
        : Object.values(value);
    items += 1 + children.length;
    for (const child of children)
      if (typeof child === 'object' && child && !isOutside(child)) seen.add(child);
  }
  return { items, bytes };
}

/** With its links working and nothing to do, a replica has no reason to keep a frame waiting. */
export function checkOutboxes({ name, runtime }: SimReplica): Violation | undefined {
  const queued = runtime?.switchboard.queuedBytes ?? 0;
  return queued > 0
    ? new Violation('bounded-queues', `${name} is at rest with ${queued} bytes unsent`)
    : undefined;
}

// Two to four times the most that the shipped code was seen to hold.
const ITEMS_PER_PEER = 2000;
const ITEMS_PER_ENTRY = 40;
const ITEMS_PER_EPOCH = 1500;
const WINDOWS = 24;

/** At rest, with a machine whose state is small, a replica holds a few windows of bytes and a little for each entry and epoch. */
export function checkMemory(
  { name, runtime, state, members }: SimReplica,
  { windowBytes }: Cluster,
): Violation | undefined {
  if (!runtime || !state) return undefined;
  const { items, bytes } = footprintOf(runtime);
  const maxItems =
    ITEMS_PER_PEER * members.replicas.length +
    ITEMS_PER_ENTRY * state.log.length +
    ITEMS_PER_EPOCH * state.epoch;
  if (items <= maxItems && bytes <= WINDOWS * windowBytes) return undefined;
  const detail = `${name} is at rest with ${items} items and ${bytes} bytes in memory, for ${state.log.length} entries`;
  return new Violation('bounded-queues', detail);
}
