import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { Logger } from '../ports.ts';
import { kindOf } from '../protocol/docket.ts';
import type { Notice } from '../protocol/effects.ts';
import type { StandingFacts } from '../protocol/standing.ts';
import type { Reason } from '../protocol/suspicion.ts';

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
const DIVERGED =
  'Its state differs from the certified one, so it takes no part until it has repaired itself from a checkpoint. ' +
  'If that does not help, its machine code differs from what made those results.';

/** Why a replica takes no part, if it does not. */
export function problemOf({ role, hasDiverged, isAwaitingState }: StandingFacts): string | undefined {
  if (isAwaitingState) return 'It is fetching or loading a checkpoint.';
  if (hasDiverged) return DIVERGED;
  return role === 'recovering' ? RECOVERING : undefined;
}

export function anarchy(position: number, t: number): XPaxosError {
  return new XPaxosError(
    'ANARCHY',
    `The cluster has certified a log, up to position ${position}, that contradicts what this replica applied. ` +
      `A replica lied or lost data while more than ${t} were faulty or cut off. Nothing was deleted: ` +
      'keep every data directory, and decide which history to continue from.',
  );
}

export function logNotice(logger: Logger, roster: Roster, notice: Notice): void {
  switch (notice.type) {
    case 'suspected': {
      const { reason, about } = notice.complaint;
      const why = REASONS[reason].replace('%', () => roster.nameOf(about ?? 0));
      return logger.info(`Leaving view ${notice.view}: ${why}.`);
    }
    case 'started': {
      const [primary, ...followers] = roster
        .group(notice.view)
        .members.map((member) => roster.nameOf(member));
      const group = [`primary ${primary!}`, ...followers.map((follower) => `follower ${follower}`)];
      return logger.info(`View ${notice.view} started: ${group.join(', ')}.`);
    }
    case 'fault': {
      const { signer, view } = notice.evidence.signed;
      return logger.error(
        `Replica ${roster.nameOf(signer)} is proven faulty: ${kindOf(notice.evidence)} in view ${view}.`,
      );
    }
    case 'recovering':
      return logger.warn(`This replica is recovering. ${RECOVERING}`);
    case 'diverged':
      return logger.error(`This replica has diverged, at or before position ${notice.position}. ${DIVERGED}`);
    case 'recovered':
    case 'repaired':
      return logger.info(
        `This replica has ${notice.type === 'recovered' ? 'caught up' : 'repaired its state'}, and takes part again.`,
      );
    case 'transfer':
      return (
        notice.manifest &&
        logger.info(
          `Fetching the checkpoint at position ${notice.manifest.position}, of ${notice.manifest.chunks.length} chunks.`,
        )
      );
    case 'load':
      return logger.info(`Replacing the state with that at position ${notice.manifest?.position ?? 0}.`);
    case 'damaged':
      return logger.warn(
        `Entry ${notice.position} could not be read back, and is fetched again. The damaged copy stays until the log is ` +
          'compacted; a start before then sets the log aside and needs the other replicas. Check the disk.',
      );
    case 'unstable':
      return logger.warn(
        `No majority has agreed on the checkpoint at position ${notice.position}, so the log cannot be compacted. ` +
          "If this goes on, the machine's state or its snapshot is not deterministic.",
      );
    default:
  }
}
