import type { Option } from './choice-tree.ts';
import { HOP_MS } from './wires.ts';

/** The twin's two copies, as indexes. */
export const [X, Y] = [0, 1];

/** How one correct replica or client is joined to the twin. */
export interface Wiring extends Option {
  readonly heardBy: readonly number[];
  readonly hears: number | undefined;
}

/** Keeps the copies in step, so that they can part in a later view. */
const BOTH: Wiring = { name: 'both', heardBy: [X, Y], hears: X };
const ONLY_X: Wiring = { name: 'X', heardBy: [X], hears: X };
const ONLY_Y: Wiring = { name: 'Y', heardBy: [Y], hears: Y };
const NEITHER: Wiring = { name: 'neither', heardBy: [], hears: undefined };

/** For the two correct replicas, or for the two clients. */
export interface Partition extends Option {
  readonly wirings: readonly [Wiring, Wiring];
}

function partition(first: Wiring, second: Wiring): Partition {
  return { name: `${first.name} and ${second.name}`, wirings: [first, second] };
}

const SINGLE = [ONLY_X, ONLY_Y, NEITHER];
const SPLITS = SINGLE.flatMap((first) => SINGLE.map((second) => partition(first, second)));

/** With `first` moved to the front, as the default. */
export function preferring(first: Option, partitions: readonly Partition[]): Partition[] {
  return partitions.toSorted((a, b) => Number(b.name === first.name) - Number(a.name === first.name));
}

export const IN_STEP = partition(BOTH, BOTH);
export const REPLICA_PARTITIONS: readonly Partition[] = [IN_STEP, ...SPLITS];

/** By default each copy has a client of its own, so that as primaries they propose different entries. */
export const CLIENT_PARTITIONS: readonly Partition[] = preferring(partition(ONLY_X, ONLY_Y), SPLITS);

export const DELTA_MS = 50 * HOP_MS;
/** Δ covers the receiver's syncs and a reconnection too, and those take less than a hop. */
export const SLOWEST_MS = DELTA_MS - HOP_MS;

export const DELAYS = [
  { name: 'on time', ms: HOP_MS },
  { name: 'overtaken by the frames sent with it', ms: 1.5 * HOP_MS },
  { name: 'as late as Δ allows', ms: SLOWEST_MS },
] as const;

export const NO = { name: 'no' } as const;
export const YES = { name: 'yes' } as const;

export const AMNESIAS = [
  { name: 'neither', copy: undefined },
  { name: 'X', copy: X },
  { name: 'Y', copy: Y },
] as const;
