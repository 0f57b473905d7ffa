/** A replica's index in the cluster file. */
export type ReplicaIndex = number;

export interface Group {
  readonly primary: ReplicaIndex;
  readonly followers: readonly ReplicaIndex[];
  /** The primary, then the followers. */
  readonly members: readonly ReplicaIndex[];
  readonly passives: readonly ReplicaIndex[];
}

export const FIRST_VIEW = 1;

function* subsets(from: number, to: number, size: number): Generator<number[]> {
  if (size === 0) yield [];
  else {
    for (let first = from; first <= to - size; first++) {
      for (const rest of subsets(first + 1, to, size - 1)) yield [first, ...rest];
    }
  }
}

/**
 * Every group of t+1 among n, in the order that views use them. n and t+1 share no factor, so the n
 * rotations of a group all differ, and listing them together makes each replica primary equally often.
 */
export function listGroups(n: number): Group[] {
  const everyone = Array.from({ length: n }, (_, index) => index);
  const groups = new Map<string, Group>();
  for (const others of subsets(1, n, (n - 1) / 2)) {
    for (const primary of everyone) {
      const followers = others.map((index) => (index + primary) % n);
      const members = [primary, ...followers];
      const passives = everyone.filter((index) => !members.includes(index));
      const name = passives.join();
      if (!groups.has(name)) groups.set(name, { primary, followers, members, passives });
    }
  }
  return [...groups.values()];
}
