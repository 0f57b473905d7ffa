import { MAX_ENTRIES_IN_FLIGHT, type Log, type Point, type ReplicaIndex } from '@xpaxos/core/internal';

const MAX_VOTES_AHEAD = 4 * MAX_ENTRIES_IN_FLIGHT;

/** Votes of one kind in one view. A head covers the log before it, so each vote replaces the voter's earlier ones. */
export class Tally {
  /** In rising order. A vote beyond the end of the log cannot be checked yet, and waits. */
  private readonly votes = new Map<ReplicaIndex, Point[]>();

  add(voter: ReplicaIndex, point: Point): void {
    const votes = this.votes.get(voter) ?? [];
    if (point.position <= (votes.at(-1)?.position ?? -1)) return;
    if (votes.push(point) > MAX_VOTES_AHEAD) votes.shift();
    this.votes.set(voter, votes);
  }

  /** The highest position of `log` that so many have voted for, or -1. */
  reachedBy(quorum: number, log: Log): number {
    const positions: number[] = [];
    for (const votes of this.votes.values()) {
      while (votes[1] && votes[1].position <= log.length) votes.shift();
      if (log.includes(votes[0]!)) positions.push(votes[0]!.position);
    }
    return positions.sort((a, b) => b - a)[quorum - 1] ?? -1;
  }
}
