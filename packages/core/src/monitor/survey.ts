import type { Condition, FaultMargin, ReplicaFigures } from '../api/metrics-types.ts';
import type { Roster } from '../config/roster.ts';
import { kindOf, type Docket } from '../protocol/docket.ts';
import { faultMargin } from './margin.ts';
import type { ProbeAnswer } from './peer-probe.ts';

/** What probes have shown of a replica that answers them. */
export interface Sighting extends Pick<ProbeAnswer, 'standing' | 'reaches'> {
  readonly delayMs: number;
  readonly clockOffsetMs: number;
  readonly clockDoubtMs: number;
}

/** Why a replica counts as partitioned from this one, if it does. */
export function untimeliness({ cluster }: Roster, seen: Sighting): 'skewed' | 'slow' | undefined {
  if (Math.abs(seen.clockOffsetMs) - seen.clockDoubtMs > cluster.skewMs) return 'skewed';
  return seen.delayMs > cluster.deltaMs ? 'slow' : undefined;
}

function conditionOf(roster: Roster, seen: Sighting | undefined, isProven: boolean): Condition {
  if (!seen) return 'unreachable';
  if (seen.standing === 'recovering' || seen.standing === 'diverged') return seen.standing;
  if (isProven) return 'proven';
  return seen.standing === 'loading' ? 'loading' : (untimeliness(roster, seen) ?? 'ok');
}

/** Judges every replica by the fault model. `sightings` is in the order of the cluster file. */
export function survey(
  roster: Roster,
  sightings: readonly (Sighting | undefined)[],
  docket: Docket,
): { replicas: ReplicaFigures[]; margin: FaultMargin } {
  const kindsOf = (replica: number): string[] =>
    docket.evidence.filter((evidence) => docket.accusedBy(evidence) === replica).map(kindOf);
  const replicas = sightings.map((seen, index) => ({
    id: roster.nameOf(index),
    condition: conditionOf(roster, seen, kindsOf(index).length > 0),
    delayMs: seen?.delayMs ?? null,
    clockOffsetMs: seen?.clockOffsetMs ?? null,
  }));
  const voters = roster.everyone.map((index) => {
    const seen = sightings[index];
    const isDamaged = seen?.standing === 'recovering' || seen?.standing === 'diverged';
    return {
      id: roster.nameOf(index),
      canTakePart: seen?.standing === 'fit' && !untimeliness(roster, seen) && !docket.isExcluded(index),
      isByzantine: isDamaged || kindsOf(index).length > 0,
      reaches: seen?.reaches ?? [],
    };
  });
  return { replicas, margin: faultMargin(voters, roster.t) };
}
