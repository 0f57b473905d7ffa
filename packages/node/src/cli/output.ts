import { messageOf, Rejection, XPaxosError } from '@xpaxos/core';
import { formatResult } from './json.ts';

/** Text from another process must not steer the terminal or forge a line. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

export function shellWord(text: string): string {
  return /^[\w./@:+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function printFailure(error: unknown): void {
  if (!(error instanceof XPaxosError)) return console.error(error);
  const { code, message } = error as XPaxosError<string>;
  console.error(printable(`xpaxos: ${code}: ${message}`));
  if (error instanceof Rejection && error.details !== undefined) {
    console.error(printable(`Details: ${formatResult(error.details)}`));
  }
}

/** One line, on stderr, so that stdout holds a result or nothing. */
export function printFailureAsJson(error: unknown): void {
  const { code, message, outcome } =
    error instanceof XPaxosError
      ? (error as XPaxosError<string>)
      : { code: 'INTERNAL', message: messageOf(error), outcome: 'unknown' };
  const rejected = error instanceof Rejection;
  const details: unknown = rejected ? error.details : undefined;
  const failure = { code, message, outcome, rejected, ...(details === undefined ? {} : { details }) };
  console.error(formatResult({ error: failure }));
}
