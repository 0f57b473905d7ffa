import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import { logEvent } from '../log-events.ts';
import type { Execution } from '../machine/executor.ts';
import type { Logger } from '../ports.ts';
import { kindOf } from '../protocol/docket.ts';
import type { Notice } from '../protocol/effects.ts';
import type { StandingFacts } from '../protocol/standing.ts';
import type { Complaint, Reason } from '../protocol/suspicion.ts';

const REASONS: Record<Reason, string> = {
  restarted: 'this replica has restarted',
  closing: 'this replica is shutting down',
  unfit: '% cannot take part',
  excluded: '% signed conflicting statements and is excluded until pardoned',
  disconnected: '% is not connected',
  silent: '% is silent',
  'bad-prepare': '% sent an entry out of turn',
  'bad-bundle': '% sent an entry with an invalid bundle',
  'bad-stamp': "%'s clock and this one differ by more than skewMs; synchronize them",
  'window-overflow': '% sent more than the window allows',
  'heads-differ': 'members voted for different entries',
  'results-differ': 'members got different results; if this repeats, the machine is not deterministic',
  'no-receipt': 'an entry got no receipt in time',
  censorship: '% did not order a forwarded bundle',
  'no-start': 'it did not start in time',
  'clock-ahead': "another member's clock is ahead by more than skewMs; synchronize them",
  'confirms-differ': 'members selected different logs',
  'selection-drops-final': 'the selected log lacks entries that are final here',
};

const RECOVERING =
  'It has lost data that it may have signed for, so it casts no vote until it has caught up. That needs a majority of the other replicas.';
const JOINING = 'It is new to the cluster, and casts no vote until it has caught up.';
const DIVERGED =
  'Its state differs from the certified one, so it takes no part until it has repaired itself from a checkpoint. ' +
  'If that does not help, its machine code differs from what made those results.';

/** Why a replica takes no part, if it does not. */
export function problemOf({
  role,
  hasDiverged,
  isAwaitingState,
  isRecovering,
}: StandingFacts): string | undefined {
  if (isAwaitingState) return 'It is fetching or loading a checkpoint.';
  if (hasDiverged) return DIVERGED;
  if (!isRecovering) return undefined;
  return role === 'standby' ? JOINING : RECOVERING;
}

export function anarchy(position: number, t: number): XPaxosError {
  return new XPaxosError(
    'ANARCHY',
    `The cluster has certified a log, up to position ${position}, that contradicts what this replica applied. ` +
      `A replica lied or lost data while more than ${t} were faulty or cut off, or all were started on empty directories. ` +
      'Nothing was deleted: keep every data directory, and decide which history to continue from.',
  );
}

export const REASON_NAMES: readonly string[] = Object.keys(REASONS);

export function explain({ reason, about }: Complaint, roster: Roster): string {
  return REASONS[reason].replace('%', () => roster.nameOf(about ?? 0));
}

export function logUpgrade(logger: Logger | undefined, { upgraded, entry: { position } }: Execution): void {
  if (!upgraded) return;
  const message = `The machine went from version ${upgraded.from} to ${upgraded.to} at position ${position}.`;
  logEvent(logger, 'machine_upgraded', message, { ...upgraded, position });
}

export function logNotice(logger: Logger, roster: Roster, notice: Notice): void {
  const { epoch } = roster;
  switch (notice.type) {
    case 'epoch': {
      const { epoch, cluster, n } = notice.verifier.roster;
      const ids = cluster.replicas.map(({ id }) => id);
      const [voters, standby] = [ids.slice(0, n), ids.slice(n)];
      const others = standby.length > 0 ? `, and ${standby.join(', ')} on standby` : '';
      const message = `Epoch ${epoch} began, with the voters ${voters.join(', ')}${others}.`;
      return logEvent(logger, 'members_changed', message, { epoch, voters, standby });
    }
    case 'suspected': {
      const { view, complaint } = notice;
      const about = complaint.about === undefined ? undefined : roster.nameOf(complaint.about);
      const message = `Leaving view ${view}: ${explain(complaint, roster)}.`;
      return logEvent(logger, 'view_left', message, { epoch, view, reason: complaint.reason, about });
    }
    case 'started': {
      const { view } = notice;
      const [primary, ...followers] = roster.group(view).members.map((member) => roster.nameOf(member));
      const group = [`primary ${primary!}`, ...followers.map((follower) => `follower ${follower}`)];
      const message = `View ${view} started: ${group.join(', ')}.`;
      return logEvent(logger, 'view_started', message, { epoch, view, primary, followers });
    }
    case 'fault': {
      const { epoch, view } = notice.evidence.signed;
      const [about, kind] = [roster.signerOf(notice.evidence.signed), kindOf(notice.evidence)];
      const message = `Replica ${about} is proven faulty: ${kind} in view ${view}.`;
      return logEvent(logger, 'fault_proven', message, { epoch, view, about, kind });
    }
    case 'recovering':
      return logEvent(
        logger,
        'recovering',
        `This replica is recovering. ${notice.isNew ? JOINING : RECOVERING}`,
      );
    case 'diverged': {
      const { position } = notice;
      const message = `This replica has diverged, at or before position ${position}. ${DIVERGED}`;
      return logEvent(logger, 'diverged', message, { position });
    }
    case 'recovered':
      return logEvent(logger, 'recovered', 'This replica has caught up, and takes part again.');
    case 'repaired':
      return logEvent(logger, 'repaired', 'This replica has repaired its state, and takes part again.');
    case 'transfer': {
      if (!notice.manifest) return;
      const { position, chunks } = notice.manifest;
      const message = `Fetching the checkpoint at position ${position}, of ${chunks.length} chunks.`;
      return logEvent(logger, 'checkpoint_fetching', message, { position, chunks: chunks.length });
    }
    case 'load': {
      const position = notice.manifest?.position ?? 0;
      const message = `Replacing the state with that at position ${position}.`;
      return logEvent(logger, 'checkpoint_loading', message, { position });
    }
    case 'damaged': {
      const { position } = notice;
      const message =
        `Entry ${position} could not be read back, and is fetched again. The damaged copy stays until the log is ` +
        'compacted; a start before then sets the log aside and needs the other replicas. Check the disk.';
      return logEvent(logger, 'disk_damaged', message, { position });
    }
    case 'unstable': {
      const { position } = notice;
      const message =
        `No majority has agreed on the checkpoint at position ${position}, so the log cannot be compacted. ` +
        "If this goes on, the machine's state or its snapshot is not deterministic.";
      return logEvent(logger, 'checkpoint_unstable', message, { position });
    }
    default:
  }
}
