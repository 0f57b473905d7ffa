import { Rejection, XPaxosError } from '@xpaxos/core';

export const EXIT = {
  failed: 1,
  badInput: 2,
  unavailable: 3,
  outcomeUnknown: 4,
  needsOperator: 5,
  removed: 6,
} as const;

export const EXIT_CODES_HELP = `
Exit codes:
  0  done
  ${EXIT.failed}  refused or failed; nothing was applied
  ${EXIT.badInput}  a bad option, argument or file
  ${EXIT.unavailable}  the cluster cannot commit; nothing was applied
  ${EXIT.outcomeUnknown}  no answer; the command may have been applied
  ${EXIT.needsOperator}  serve: the replica cannot go on, and a restart will not help
  ${EXIT.removed}  serve: the replica was removed, or its key was rotated`;

const OF_CLIENTS: Record<string, number> = {
  BAD_CONFIG: EXIT.badInput,
  UNSUPPORTED_VALUE: EXIT.badInput,
  OVERLOADED: EXIT.unavailable,
  TIMEOUT: EXIT.unavailable,
  UNREACHABLE: EXIT.unavailable,
};

/** A supervisor should restart after none of these. A taken port or a full disk may pass, and is not here. */
const OF_SERVE: Record<string, number> = {
  BAD_CONFIG: EXIT.badInput,
  ANARCHY: EXIT.needsOperator,
  DATA_CORRUPT: EXIT.needsOperator,
  MACHINE_MISMATCH: EXIT.needsOperator,
  UNAUTHORIZED: EXIT.needsOperator,
  UNSUPPORTED_VERSION: EXIT.needsOperator,
  WRONG_CLUSTER: EXIT.needsOperator,
  REMOVED: EXIT.removed,
};

export function exitCodeOf(error: unknown, subcommand: string | undefined): number {
  // A machine's own codes never pass for the library's.
  if (!(error instanceof XPaxosError) || error instanceof Rejection) return EXIT.failed;
  const { code, outcome } = error as XPaxosError<string>;
  if (subcommand === 'serve') return OF_SERVE[code] ?? EXIT.failed;
  return outcome === 'unknown' ? EXIT.outcomeUnknown : (OF_CLIENTS[code] ?? EXIT.failed);
}
