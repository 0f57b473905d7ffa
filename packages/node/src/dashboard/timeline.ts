import type { Fault } from '@xpaxos/core';
import type { Observation } from './overview.ts';
import type { Happening } from './state.ts';

const MAX_HAPPENINGS = 100;

const PROOFS: Record<Fault['kind'], string> = {
  fork: 'It signed statements that conflict.',
  'state-loss': 'It reported less than it had signed for.',
  divergence: 'It signed a result that differs from the certified one.',
};

const nameOf = ({ replica, kind, view }: Fault): string => `${replica}-${kind}-${view}`;

/** One line for each reason, with all who give it. */
function attributed(reasons: ReadonlyMap<string, string>): string[] {
  return [...new Set(reasons.values())].map((why) => {
    const ids = [...reasons.keys()].filter((id) => reasons.get(id) === why);
    return `${ids.join(' and ')} ${ids.length > 1 ? 'say' : 'says'}: ${why}.`;
  });
}

/** What has happened, from comparing each observation with the one before. */
export class Timeline {
  private readonly entries = new Map<string, Happening & { readonly proof?: string }>();
  /** Of this epoch, by key. `reasons` has each replica's word on why it began. */
  private readonly views = new Map<
    string,
    { readonly view: number; readonly reasons: Map<string, string> }
  >();
  /** The latest of this epoch that has left the list. Replicas go on reporting it. */
  private droppedView = 0;
  private first: Observation | undefined;
  private last: Observation | undefined;
  private serial = 0;

  get happenings(): Happening[] {
    return this.newestFirst.map(({ proof, ...happening }) => happening);
  }

  private get newestFirst(): (Happening & { readonly proof?: string })[] {
    return [...this.entries.values()].reverse().sort((a, b) => b.time - a.time);
  }

  proofAt(path: string): string | undefined {
    return this.newestFirst.find(({ evidence }) => evidence === path)?.proof;
  }

  observe(observation: Observation, now: number): void {
    if (this.last) this.noteMembers(this.last, observation, now);
    this.noteViews((this.first ??= observation), observation, now);
    this.noteFaults(this.last?.faults ?? [], observation.faults, now);
    this.last = observation;
    for (const { key } of this.newestFirst.slice(MAX_HAPPENINGS)) {
      this.entries.delete(key);
      this.droppedView = Math.max(this.droppedView, this.views.get(key)?.view ?? 0);
      this.views.delete(key);
    }
  }

  private add(happening: Omit<Happening, 'key'> & { readonly proof?: string }): void {
    const key = String(++this.serial);
    this.entries.set(key, { key, ...happening });
  }

  private noteMembers(before: Observation, { roster, reports }: Observation, time: number): void {
    if (roster.epoch !== before.roster.epoch) {
      this.views.clear();
      this.droppedView = 0;
      const ids = roster.cluster.replicas.map(({ id, standby }) => (standby ? `${id} (standby)` : id));
      return this.add({
        time,
        tone: 'plain',
        title: `Epoch ${roster.epoch} began`,
        details: [`Replicas: ${ids.join(', ')}`],
      });
    }
    for (const [index, report] of reports.entries()) {
      if (typeof report === typeof before.reports[index]) continue;
      const id = roster.nameOf(index);
      if (typeof report === 'string')
        this.add({ time, tone: 'warn', title: `${id} stopped answering`, details: [] });
      else this.add({ time, tone: 'good', title: `${id} answers`, details: [] });
    }
  }

  /** A view that has not surely started is left out, and its members are taken from the roster. */
  private noteViews(first: Observation, { roster, view: latest, reports }: Observation, now: number): void {
    for (const [index, report] of reports.entries()) {
      if (typeof report === 'string') continue;
      for (const { epoch, view, time, reason, explanation } of report.recentViews) {
        if (epoch !== roster.epoch || view > latest || view <= this.droppedView) continue;
        // A replica's word for the time is taken only for what was not seen here.
        const isHistory = epoch === first.roster.epoch && view <= first.view;
        const key = `view ${epoch} ${view}`;
        const reasons = this.views.get(key)?.reasons ?? new Map<string, string>();
        this.views.set(key, { view, reasons });
        if (reason !== 'peer') reasons.set(roster.nameOf(index), explanation);
        const [primary, ...followers] = roster.group(view).members.map((member) => roster.nameOf(member));
        this.entries.set(key, {
          key,
          time: this.entries.get(key)?.time ?? (isHistory ? Math.min(time, now) : now),
          tone: 'plain',
          title: `View ${view} started: ${primary!} leads ${followers.join(', ')}`,
          details: attributed(reasons),
        });
      }
    }
  }

  private noteFaults(before: readonly Fault[], faults: readonly Fault[], time: number): void {
    for (const fault of faults) {
      if (before.some((known) => known.epoch === fault.epoch && nameOf(known) === nameOf(fault))) continue;
      this.add({
        time,
        tone: 'bad',
        title: `${fault.replica} is proven faulty: ${fault.kind} in view ${fault.view}`,
        details: [`${PROOFS[fault.kind]} The dashboard has checked the signatures.`],
        evidence: `evidence/${this.serial}-${encodeURIComponent(nameOf(fault))}.txt`,
        proof: fault.evidence,
      });
    }
    for (const id of new Set(before.map(({ replica }) => replica))) {
      if (faults.some(({ replica }) => replica === id)) continue;
      this.add({ time, tone: 'good', title: `No fault stands against ${id} any more`, details: [] });
    }
  }
}
