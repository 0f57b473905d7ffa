import type { Context, Point } from '@xpaxos/core/internal';
import type { Lock, Report, Run } from '../shared/messages.ts';
import { GENESIS, type BaselineState } from '../shared/stance.ts';

export function reportText(
  { crypto, roster }: Pick<Context, 'crypto' | 'roster'>,
  { view, signer, lock, runs }: Omit<Report, 'signature'>,
): string {
  const locked = [lock.view, lock.start, lock.point.position, lock.point.head];
  const accepted = runs.map((run) => [run.view, run.start, run.first, run.heads]);
  const digest = crypto.hash(JSON.stringify([locked, accepted]));
  return `pbft VIEW-CHANGE ${roster.cluster.id} ${signer} ${view} ${digest}`;
}

export function makeReport(context: Context, state: BaselineState, sign: (text: string) => string): Report {
  const { view, lock, runs } = state.stance;
  const reported = { view, signer: context.self, lock, runs };
  return { ...reported, signature: sign(reportText(context, reported)) };
}

export function isGenuine(context: Context, report: Report): boolean {
  const key = context.roster.cluster.replicas[report.signer]?.publicKey;
  return key !== undefined && context.crypto.verify(key, reportText(context, report), report.signature);
}

/** What this replica accepted in the view that it is leaving. */
export function runOf(state: BaselineState): Run {
  const { start, startView } = state.stance;
  const first = Math.max(start.position, state.decided.position);
  const length = Math.max(0, state.log.length - first + 1);
  const heads = Array.from({ length }, (_, offset) => state.pointAt(first + offset)!.head);
  return { view: startView, start: start.head, first, heads };
}

function holds({ first, heads }: Run, { position, head }: Point): boolean {
  return heads[position - first] === head;
}

/** Whether t+1 replicas, and so a correct one, accepted `candidate` on top of `earlier`. */
function isVouched(reports: readonly Report[], t: number, candidate: Lock, earlier: Point): boolean {
  const vouches = (run: Run): boolean =>
    run.view === candidate.view &&
    run.start === candidate.start &&
    holds(run, candidate.point) &&
    (earlier.position < run.first || holds(run, earlier));
  return reports.filter(({ runs }) => runs.some(vouches)).length > t;
}

/**
 * The log that a view must begin with, or undefined until more reports come. They are from different replicas.
 *
 * Votes carry MACs, so a lock cannot be proved and a liar may claim any. A lock is taken if a correct replica
 * accepted its entry, and it covers the locks of a quorum. Whatever was decided is locked by a correct member of
 * every quorum, and so is kept. The highest lock of a correct replica passes once all of those have reported.
 */
export function selectStart(reports: readonly Report[], t: number, quorum: number): Point | undefined {
  const covers = (candidate: Lock, other: Lock): boolean => {
    if (other.view !== candidate.view) return other.view < candidate.view;
    if (other.start !== candidate.start || other.point.position > candidate.point.position) return false;
    return isVouched(reports, t, candidate, other.point);
  };
  const locks = reports.map(({ lock }) => lock);
  const isSafe = (candidate: Lock): boolean =>
    isVouched(reports, t, candidate, candidate.point) &&
    locks.filter((other) => covers(candidate, other)).length >= quorum;
  if (locks.filter(({ view }) => view === 0).length >= quorum) return GENESIS;
  return locks.toSorted((a, b) => b.view - a.view || b.point.position - a.point.position).find(isSafe)?.point;
}
