import { messageOf } from '../errors.ts';
import { logEvent } from '../log-events.ts';
import type { FailureListener } from '../machine/machine-host.ts';
import type { Clock, Logger } from '../ports.ts';

const PERIOD_MS = 60_000;
const LINES_PER_PERIOD = 1000;

/** Logs what a machine throws. A caller can make it throw at will, and must not fill the disk by that. */
export function failureLog(logger: Logger | undefined, clock: Clock): FailureListener {
  let period = { ends: -Infinity, lines: 0 };
  return (name, error) => {
    const now = clock.monotonic();
    if (now >= period.ends) period = { ends: now + PERIOD_MS, lines: 0 };
    if (!logger || ++period.lines > LINES_PER_PERIOD) return;
    const cause = (error instanceof Error && error.stack) || messageOf(error);
    logEvent(logger, 'machine_failed', `The machine failed in ${JSON.stringify(name)}: ${cause}`, {
      handler: name,
    });
    if (period.lines === LINES_PER_PERIOD)
      logEvent(logger, 'machine_failed', 'Further failures in this minute are not logged.');
  };
}
