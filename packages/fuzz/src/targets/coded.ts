import { XPaxosError, type ErrorCode } from '@xpaxos/core';

/** The code of a documented error. Any other is thrown on. */
export function codeOf(error: unknown, ...documented: ErrorCode[]): ErrorCode {
  const code = documented.find((one) => error instanceof XPaxosError && error.code === one);
  if (code === undefined) throw error;
  return code;
}
