import type { Roster } from '../config/roster.ts';
import type { Logger } from '../ports.ts';
import { kindOf } from '../protocol/docket.ts';
import type { Notice } from '../protocol/effects.ts';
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

export const RECOVERING =
  'Its data directory is not the one that it founded the cluster with, so it casts no vote until it has caught up.';
export const DIVERGED =
  'Its results differ from the certified ones, so it takes no part. Restart it with the same machine code as the others.';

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
    default:
  }
}
