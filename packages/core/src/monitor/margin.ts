import type { FaultMargin } from '../api/metrics-types.ts';

/** What is known of one voting replica. */
export interface Voter {
  readonly id: string;
  /** It is reachable and fit, and is not excluded for a fork. */
  readonly canTakePart: boolean;
  /** It has a fault that is proven and not pardoned, or says that it has lost or corrupted its state. */
  readonly isByzantine: boolean;
  /** The others that it says it reaches within Δ. */
  readonly reaches: readonly string[];
}

/** The size of the largest set in which every two reach each other. */
function largestTimelySet(voters: readonly Voter[]): number {
  let largest = 0;
  for (const [index, voter] of voters.entries()) {
    if (voters.length - index <= largest) break;
    const linked = voters
      .slice(index + 1)
      .filter((other) => voter.reaches.includes(other.id) && other.reaches.includes(voter.id));
    largest = Math.max(largest, 1 + largestTimelySet(linked));
  }
  return largest;
}

/**
 * Calls complete while t+1 replicas take part and reach each other. Anarchy needs a Byzantine replica, and more than t
 * faults in all. A replica that has repaired itself takes part again, but is not trusted until it is pardoned.
 */
export function faultMargin(voters: readonly Voter[], t: number): FaultMargin {
  const working = voters.filter(({ canTakePart }) => canTakePart);
  const correct = working.filter(({ isByzantine }) => !isByzantine);
  const faults = voters.length - largestTimelySet(correct);
  const hasByzantine = voters.some(({ isByzantine }) => isByzantine);
  return {
    untilQuorumLoss: Math.max(0, largestTimelySet(working) - t),
    untilAnarchy: Math.max(hasByzantine ? 0 : 1, t + 1 - faults),
  };
}
