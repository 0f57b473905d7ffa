import type { Metrics, ViewChangeRecord } from '../api/metrics-types.ts';
import type { Roster } from '../config/roster.ts';
import type { Execution } from '../machine/executor.ts';
import type { Clock } from '../ports.ts';
import type { Notice } from '../protocol/effects.ts';
import { explain, REASON_NAMES } from '../runtime/describe.ts';
import { RecentPeak, Timings } from './timings.ts';

const RECENT_VIEWS = 16;
const FOLLOWED = { reason: 'peer', explanation: 'another replica left the view before' };

type Counts = Pick<Metrics, 'totals' | 'syncs' | 'viewChanges' | 'recentViews'>;

/** Counts what a replica does. It runs once for an entry or a sync, never for a call. */
export class Tally {
  private readonly clock: Clock;
  private readonly totals = { entries: 0, calls: 0, bytes: 0, reads: 0, checkpoints: 0, damaged: 0 };
  private readonly syncs = new Timings();
  private readonly slowestSync = new RecentPeak();
  /** All begin at 0, so that the first of each shows as a rise. */
  private readonly viewChanges = Object.fromEntries(
    [...REASON_NAMES, FOLLOWED.reason].map((name) => [name, 0]),
  );
  private recentViews: ViewChangeRecord[] = [];
  private cause: typeof FOLLOWED | undefined;
  private writingSince: number | undefined;
  /** Entries up to here are replayed, which is no new work. */
  private counted = 0;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  get counts(): Counts {
    const { totals, syncs, viewChanges, recentViews } = this;
    return {
      totals: { ...totals },
      syncs: syncs.histogram,
      viewChanges: { ...viewChanges },
      recentViews: recentViews.map((record) => ({ ...record, group: [...record.group] })),
    };
  }

  /** A sync that hangs counts for as long as it has taken. */
  get slowestSyncMs(): number {
    const now = this.clock.monotonic();
    return Math.max(this.slowestSync.at(now), now - (this.writingSince ?? now));
  }

  skipTo(position: number): void {
    this.counted = Math.max(this.counted, position);
  }

  writing(isWriting: boolean): void {
    const now = this.clock.monotonic();
    if (!isWriting && this.writingSince !== undefined) {
      this.syncs.add(now - this.writingSince);
      this.slowestSync.add(now - this.writingSince, now);
    }
    this.writingSince = isWriting ? now : undefined;
  }

  applied({ entry: { position }, work }: Execution): void {
    if (position <= this.counted) return;
    this.counted = position;
    this.totals.entries++;
    this.totals.calls += work.calls;
    this.totals.bytes += work.bytes;
  }

  notice(notice: Notice, roster: Roster): void {
    if (notice.type === 'checkpointed') this.totals.checkpoints++;
    else if (notice.type === 'damaged') this.totals.damaged++;
    else if (notice.type === 'started') this.started(notice.view, roster);
    else if (notice.type === 'suspected') {
      this.cause ??= { reason: notice.complaint.reason, explanation: explain(notice.complaint, roster) };
    } else if (notice.type === 'read-closed' && notice.receipt) {
      for (const { contents } of notice.batch.requests) this.totals.reads += contents.count;
    }
  }

  private started(view: number, roster: Roster): void {
    const { cause = FOLLOWED } = this;
    this.cause = undefined;
    // The first view of an epoch follows no other.
    if (view === 1) return;
    this.viewChanges[cause.reason]!++;
    const group = roster.group(view).members.map((member) => roster.nameOf(member));
    const record = { time: this.clock.now(), epoch: roster.epoch, view, group, ...cause };
    this.recentViews = [...this.recentViews, record].slice(-RECENT_VIEWS);
  }
}
