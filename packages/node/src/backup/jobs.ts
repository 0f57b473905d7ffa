import { messageOf, systemClock, XPaxosError } from '@xpaxos/core';
import { checkOptions, type Task } from '@xpaxos/core/backup';
import type { JobOptions } from './types.ts';

/** Checks the options of a long job. `paths` names those that must be given as one. */
export function taskFor<Options extends JobOptions>(
  options: Options | undefined,
  paths: readonly (keyof Options & string)[],
  others: readonly (keyof Options & string)[],
): Task {
  checkOptions(options, [...paths, ...others, 'signal', 'onProgress']);
  for (const name of paths) {
    const path = options?.[name];
    if (typeof path !== 'string' || path === '' || path.includes('\0'))
      throw new XPaxosError('BAD_CONFIG', `"${name}" must be a path.`);
  }
  const { signal, onProgress } = options!;
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw new XPaxosError('BAD_CONFIG', '"onProgress" must be a function.');
  return { signal, onProgress, clock: systemClock(setImmediate) };
}

const OF_THE_PATH = [
  'ENOENT',
  'ENOTDIR',
  'EISDIR',
  'EACCES',
  'EPERM',
  'EROFS',
  'ELOOP',
  'ENAMETOOLONG',
  'EEXIST',
];

/** A rejection handler that gives the system's errors their words, and passes on all others. */
export function failedTo(action: 'read' | 'write', path: string): (error: unknown) => never {
  return (cause) => {
    if (!(cause instanceof Error) || !('syscall' in cause)) throw cause;
    const problem = `Cannot ${action} ${path} (${messageOf(cause)}).`;
    throw OF_THE_PATH.includes((cause as NodeJS.ErrnoException).code!)
      ? new XPaxosError('BAD_CONFIG', `${problem} Check the path and its permissions.`, { cause })
      : new XPaxosError('STORAGE_FAILED', `${problem} Check the disk and its free space.`, { cause });
  };
}

/** A rejection handler for a job that has cleaned up after itself. */
export function sayNothingWritten(job: 'backup' | 'restore'): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof XPaxosError) || error.code !== 'ABORTED') throw error;
    const message = `The ${job} was stopped by a signal, and nothing was written.`;
    throw new XPaxosError('ABORTED', message, { cause: error.cause });
  };
}
