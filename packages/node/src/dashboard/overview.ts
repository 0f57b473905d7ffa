import type { Fault, Roster } from '@xpaxos/core';
import type { Report } from './report.ts';
import type { LinkLine, Overview, ReplicaCard } from './state.ts';

/** All that the dashboard knows at one moment. */
export interface Observation {
  readonly roster: Roster;
  /** The latest view that surely started, or 0. */
  readonly view: number;
  /** In the order of the cluster file: what each replica said, or why it did not. */
  readonly reports: readonly (Report | string)[];
  /** With evidence that was checked here. */
  readonly faults: readonly Fault[];
}

const isReport = (said: Report | string | undefined): said is Report => typeof said === 'object';

function cardOf({ roster, view, reports, faults }: Observation, index: number): ReplicaCard {
  const { id, address } = roster.cluster.replicas[index]!;
  const report = reports[index]!;
  const kinds = faults.filter(({ replica }) => replica === id).map(({ kind }) => kind);
  const proven = kinds.length > 0 ? `Proven faulty: ${kinds.join(', ')}. ` : '';
  if (!isReport(report))
    return { id, address, role: 'unreachable', tone: 'bad', note: proven + report, figures: null };
  const { ready, problem = 'Ready.', applied, lag, checkpoint } = report;
  const syncMs = report.replicas.find((replica) => replica.id === id)?.delayMs ?? 0;
  // One that is cut off cannot know how far the others are.
  const positions = roster.everyone
    .map((voter) => reports[voter])
    .filter(isReport)
    .map((said) => said.applied);
  const behind = ready ? 0 : roster.vouchedFor(positions) - applied;
  // It also goes on thinking itself a member.
  const members = view > 0 ? roster.group(view).members : [];
  const seat = index === members[0] ? 'primary' : members.includes(index) ? 'follower' : 'passive';
  return {
    id,
    address,
    role: report.role === 'recovering' || report.role === 'standby' ? report.role : seat,
    tone: proven ? 'bad' : ready ? 'good' : 'warn',
    note: proven + problem,
    figures: { applied, lag: Math.max(lag.entries, behind), syncMs, checkpoint },
  };
}

function linkOf({ roster, reports }: Observation, a: number, b: number): LinkLine {
  const ends = [roster.nameOf(a), roster.nameOf(b)] as const;
  const delays = [reports[a], reports[b]].flatMap((report, end) =>
    isReport(report) ? [report.replicas.find(({ id }) => id === ends[1 - end])?.delayMs ?? Infinity] : [],
  );
  if (delays.length === 0) return { ends, state: 'unknown', delayMs: null };
  const delayMs = Math.max(...delays);
  if (delayMs === Infinity) return { ends, state: 'down', delayMs: null };
  return { ends, state: delayMs > roster.cluster.deltaMs ? 'slow' : 'ok', delayMs };
}

/** No t liars can raise it. */
function marginOf(roster: Roster, heard: readonly Report[]): Overview['margin'] {
  if (heard.length === 0) return null;
  const full = roster.t + 1;
  const agreed = (name: keyof Report['margin']): number => {
    const claims = heard.map(({ margin }) => Math.min(margin[name], full));
    return heard.length >= full ? roster.vouchedFor(claims) : Math.min(...claims, 1);
  };
  return { untilQuorumLoss: agreed('untilQuorumLoss'), untilAnarchy: agreed('untilAnarchy'), full };
}

function verdictOf(
  { n, t }: Roster,
  heard: readonly Report[],
  margin: Overview['margin'],
): Overview['verdict'] {
  const answering = `${heard.length} of ${n} replicas answer, and calls need ${t + 1} that work and reach each other.`;
  if (!margin)
    return { tone: 'bad', headline: 'No replica answers', detail: 'Start them, or check the network.' };
  if (margin.untilAnarchy === 0) {
    const detail = `A replica is Byzantine and more than ${t} ${t === 1 ? 'is' : 'are'} faulty, so consistency is no longer promised.`;
    return { tone: 'bad', headline: 'In anarchy', detail };
  }
  if (margin.untilQuorumLoss === 0) return { tone: 'bad', headline: 'No quorum', detail: answering };
  if (heard.filter(({ ready }) => ready).length <= t) {
    return {
      tone: 'warn',
      headline: 'Calls are waiting',
      detail: 'Too few replicas are ready, as during a view change.',
    };
  }
  const left = Math.min(margin.untilQuorumLoss, margin.untilAnarchy) - 1;
  const faults =
    left === 0
      ? 'no further fault'
      : `${left} ${left < t ? 'more ' : ''}${left === 1 ? 'fault' : 'faults'} of any kind`;
  const detail = `The cluster tolerates ${faults}.`;
  return left < t
    ? { tone: 'warn', headline: 'Serving, with less margin', detail }
    : { tone: 'good', headline: 'Serving', detail };
}

export function overviewOf(observation: Observation): Overview {
  const { roster, view, reports } = observation;
  const heard = roster.everyone.map((index) => reports[index]).filter(isReport);
  const margin = marginOf(roster, heard);
  return {
    cluster: roster.cluster.id,
    epoch: roster.epoch,
    view: view > 0 ? view : null,
    deltaMs: roster.cluster.deltaMs,
    verdict: verdictOf(roster, heard, margin),
    margin,
    replicas: roster.peers.map((index) => cardOf(observation, index)),
    links: roster.peers.flatMap((a) => roster.peers.slice(a + 1).map((b) => linkOf(observation, a, b))),
  };
}
