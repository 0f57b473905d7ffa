import type { ReplicaConfig } from '../../config/cluster.ts';
import type { Roster } from '../../config/roster.ts';
import { XPaxosError } from '../../errors.ts';
import type { ClusterStatus, ReplicaStatus } from '../types.ts';
import { wasEver, type Step } from './plans.ts';

/** The order of the voters, of whom the first t+1 make the first view. Those with a problem make no quorum. */
const RANKS = ['wanted', 'primary', 'follower', 'fit', 'convicted', 'moved', 'lagging', 'down'] as const;

export interface Seat {
  readonly config: ReplicaConfig;
  readonly rank: (typeof RANKS)[number];
  readonly applied: number | null;
  /** Why it cannot be counted on. */
  readonly problem?: string;
  /** Whether the step gives or takes its vote, or may take a voter out of reach. */
  readonly shiftsQuorum: boolean;
}

type Survey = Pick<ClusterStatus, 'epoch' | 'faults' | 'replicas'>;

interface LinkedSurvey extends Survey {
  /** By id, the address at which each replica answered. */
  readonly linkedAt: ReadonlyMap<string, string | undefined>;
}

function judge(
  { address }: ReplicaConfig,
  status: ReplicaStatus,
  survey: LinkedSurvey,
  mark: number,
  step: Step,
): Pick<Seat, 'rank' | 'problem'> {
  const { id, role, epoch, applied, problem } = status;
  const faults = survey.faults.filter(({ replica }) => replica === id);
  if (id === step.rotated)
    return { rank: 'down', problem: 'It is down until it is restarted with its new key.' };
  if (faults.some(({ kind }) => kind === 'fork'))
    return { rank: 'down', problem: 'It is excluded for a fork. Repair and pardon it, or replace it.' };
  if (problem !== undefined) return { rank: 'down', problem };
  if (epoch !== survey.epoch || applied! < mark)
    return { rank: 'lagging', problem: 'It lags behind the others. Let it catch up.' };
  if (survey.linkedAt.get(id) !== address)
    return { rank: 'moved', problem: `No new connection reaches it until it is restarted at ${address}.` };
  if (id === step.primary) return { rank: 'wanted' };
  if (faults.length > 0) return { rank: 'convicted' };
  return { rank: role === 'primary' || role === 'follower' ? role : 'fit' };
}

function shiftsQuorum(roster: Roster, after: ReplicaConfig, step: Step, { linkedAt }: LinkedSurvey): boolean {
  const { id, address, standby } = after;
  const before = roster.cluster.replicas.find((replica) => replica.id === id && !replica.standby);
  if (!before || standby) return !!before || !standby;
  // One that cannot be reached may still work with the others, so a rotation always counts.
  return id === step.rotated || (linkedAt.get(id) === before.address && address !== before.address);
}

/** The replicas after a step, in the order to give them. One is caught up if it has applied the position `mark`. */
export function seatsAfter(roster: Roster, step: Step, survey: LinkedSurvey, mark: number): Seat[] {
  const seats = (step.replicas ?? roster.cluster.replicas).map((config): Seat => {
    const status = survey.replicas.find(({ id }) => id === config.id);
    const seat = { config, shiftsQuorum: shiftsQuorum(roster, config, step, survey) };
    if (!status) return { ...seat, rank: 'down', applied: null };
    return { ...seat, applied: status.applied, ...judge(config, status, survey, mark, step) };
  });
  const place = ({ config, rank }: Seat): number => (config.standby ? RANKS.length : RANKS.indexOf(rank));
  return seats.sort((a, b) => place(a) - place(b));
}

/** Whether a lagging voter, which may be only a moment behind, would make a better first view by catching up. */
export function mayImprove(seats: readonly Seat[]): boolean {
  const ranks = seats.flatMap(({ config, rank }) => (config.standby ? [] : rank));
  const lastOfGroup = ranks[(ranks.length - 1) / 2]!;
  return RANKS.indexOf(lastOfGroup) > RANKS.indexOf('fit') && ranks.includes('lagging');
}

/** Why these seats would not work, if they would not. */
export function objectionTo(seats: readonly Seat[], step: Step): XPaxosError | undefined {
  const voters = seats.filter(({ config }) => !config.standby);
  const unfit = voters.filter(({ problem }) => problem !== undefined);
  const wanted = unfit.find(({ config }) => config.id === step.primary);
  if (wanted)
    return new XPaxosError('NO_QUORUM', `${wanted.config.id} cannot be primary now. ${wanted.problem!}`);
  // The cluster has just committed, and such a step may be its only way back to health.
  if (!seats.some((seat) => seat.shiftsQuorum)) return undefined;
  // A lone voter can get another address in no other way.
  if (voters.length === 1 && step.moved !== undefined) return undefined;
  const [working, needed] = [voters.length - unfit.length, (voters.length + 1) / 2];
  if (working >= needed || stopsLoneVoter(voters.length, unfit[0]?.config, step)) return undefined;
  const moveBack = step.moved === undefined ? '' : ', or move one back to where it listens';
  const causes = unfit.map(({ config, problem }) => `${config.id}: ${problem!}`).join(' ');
  return new XPaxosError(
    'NO_QUORUM',
    `After this change ${working} of ${voters.length} voters would work, and ${needed} are needed. ${causes} First bring the others back or replace them${moveBack}.`,
  );
}

/**
 * A voter that has missed a change hears of it only from keys that it knows. With the honest ones retired, a liar
 * could carry on the old epoch with it. A replica that is gone is no loss to it.
 */
export function objectionToRetiring(
  roster: Roster,
  seats: readonly Seat[],
  step: Step,
  { epoch, replicas }: Survey,
  isGone: (id: string) => boolean,
): XPaxosError | undefined {
  const statusOf = (id: string): ReplicaStatus | undefined => replicas.find((status) => status.id === id);
  const needed = roster.cluster.replicas.find(
    ({ id, publicKey }) =>
      (id === step.rotated || !seats.some(({ config }) => config.id === id)) &&
      !isGone(id) &&
      wasEver(roster, ({ cluster }) => cluster.replicas.some((r) => r.publicKey === publicKey && !r.standby)),
  );
  const behind = seats.find(({ config }) => !config.standby && statusOf(config.id)?.epoch !== epoch)?.config;
  if (!needed || !behind) return undefined;
  return new XPaxosError(
    'NO_QUORUM',
    `${behind.id} may not know the present members, and may need the key of ${needed.id} to learn them. Bring ${behind.id} back or replace it first.`,
  );
}

/** Its key cannot be changed in any other way. */
export function stopsLoneVoter(voters: number, first: ReplicaConfig | undefined, step: Step): boolean {
  return voters === 1 && step.rotated !== undefined && first?.id === step.rotated;
}
