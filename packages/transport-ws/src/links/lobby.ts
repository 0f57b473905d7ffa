export interface Guest {
  /** Set once it has named keys of this cluster. */
  readonly hello: unknown;
  /** Must lead to a call of `leave` before it returns. */
  evict(): void;
}

/** Enough for every other replica to dial from one address. */
const PLACES_PER_REPLICA_ADDRESS = 16;

/**
 * The connections that have yet to prove a key. Turning the newest away would let idle ones lock everybody out,
 * and ending the oldest would let a fast stream of them do so. So the address that holds the most makes room.
 */
export class Lobby<Waiting extends Guest> {
  private readonly capacity: number;
  private replicaSources: string[];
  private readonly sources = new Map<Waiting, string>();
  private readonly crowds = new Map<string, Set<Waiting>>();

  /** `replicaHosts` says where each replica is expected from, until it has been seen. */
  constructor(capacity: number, replicaHosts: readonly string[]) {
    this.capacity = capacity;
    this.replicaSources = [...replicaHosts];
  }

  waiting(): Iterable<Waiting> {
    return this.sources.keys();
  }

  expect(replicaHosts: readonly string[]): void {
    this.replicaSources = [...replicaHosts];
  }

  sawReplica(index: number, source: string): void {
    this.replicaSources[index] = source;
  }

  enter(guest: Waiting, source: string): void {
    if (this.sources.size >= this.capacity) this.leastPromising()?.evict();
    this.sources.set(guest, source);
    this.crowds.set(source, (this.crowds.get(source) ?? new Set<Waiting>()).add(guest));
  }

  leave(guest: Waiting): void {
    const source = this.sources.get(guest);
    if (source === undefined) return;
    this.sources.delete(guest);
    const crowd = this.crowds.get(source)!;
    crowd.delete(guest);
    if (crowd.size === 0) this.crowds.delete(source);
  }

  private leastPromising(): Waiting | undefined {
    let largest = new Set<Waiting>();
    let most = -Infinity;
    for (const [source, crowd] of this.crowds) {
      const excess = crowd.size - (this.replicaSources.includes(source) ? PLACES_PER_REPLICA_ADDRESS : 0);
      if (excess > most) [largest, most] = [crowd, excess];
    }
    // Only the older half is searched, or a crowd that says hello would have each newcomer ended by the next.
    const older = [...largest].slice(0, Math.ceil(largest.size / 2));
    return older.find(({ hello }) => !hello) ?? older[0];
  }
}
