import { Rejection, XPaxosError, type Logger } from '@xpaxos/core';
import { formatResult } from './json.ts';

export const EXIT = { failed: 1, badInput: 2, unavailable: 3, outcomeUnknown: 4 } as const;

const EXIT_BY_CODE: Record<string, number> = {
  BAD_CONFIG: EXIT.badInput,
  UNSUPPORTED_VALUE: EXIT.badInput,
  OVERLOADED: EXIT.unavailable,
  TIMEOUT: EXIT.unavailable,
  UNREACHABLE: EXIT.unavailable,
};

/** Text from another process must not steer the terminal or forge a line. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

function logAs(level: string): (message: string) => void {
  return (message) => console.error(`${new Date().toISOString()} ${level.padEnd(5)} ${printable(message)}`);
}

export const stderrLogger: Logger = { info: logAs('info'), warn: logAs('warn'), error: logAs('error') };

/** Says what went wrong, and returns the exit code. */
export function reportFailure(error: unknown, subcommand: string | undefined): number {
  if (!(error instanceof XPaxosError)) {
    console.error(error);
    return EXIT.failed;
  }
  const { code, message, outcome } = error as XPaxosError<string>;
  console.error(printable(`xpaxos: ${code}: ${message}`));
  if (error instanceof Rejection) {
    if (error.details !== undefined) console.error(printable(`Details: ${formatResult(error.details)}`));
    return EXIT.failed;
  }
  if (outcome === 'unknown' && subcommand !== 'serve') return EXIT.outcomeUnknown;
  return EXIT_BY_CODE[code] ?? EXIT.failed;
}
