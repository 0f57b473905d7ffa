import { messageOf, XPaxosError } from '@xpaxos/core';

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Names only the cause: the remedy is the replica's to give. */
export function corrupt(path: string, offset: number, what: string): XPaxosError {
  return new XPaxosError('DATA_CORRUPT', `${path} is damaged at offset ${offset}: ${what}.`);
}

export function isCorrupt(error: unknown): boolean {
  return error instanceof XPaxosError && error.code === 'DATA_CORRUPT';
}

export function missing(path: string): XPaxosError {
  return new XPaxosError('DATA_CORRUPT', `${path} is missing.`);
}

/** For a call that writes nothing: a file that is gone, or that the disk cannot give back, is damage. */
export function reading<T>(path: string, offset: number, call: Promise<T>): Promise<T> {
  return call.catch((error: unknown) => {
    if (errnoOf(error) === 'ENOENT') throw missing(path);
    throw errnoOf(error) === 'EIO' ? corrupt(path, offset, 'the disk cannot read it (EIO)') : error;
  });
}

/** A rejection handler that turns these system errors into undefined. */
export function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(errnoOf(error) ?? '')) throw error;
  };
}

const ADVICE: Partial<Record<string, string>> = {
  ENOSPC: 'The disk is full: free some space',
  EDQUOT: 'The disk quota is used up: raise it',
  EIO: 'The disk reported an I/O error: check or replace it',
  EMFILE: 'The process has too many open files: raise its limit',
};

export function storageFailed(directory: string, error: unknown): XPaxosError {
  if (error instanceof XPaxosError) return error;
  const advice = ADVICE[errnoOf(error) ?? ''] ?? 'Check the disk and its free space';
  return new XPaxosError(
    'STORAGE_FAILED',
    `Storage in ${directory} failed (${messageOf(error)}). ${advice}, then restart this replica.`,
    { cause: error, outcome: 'unknown' },
  );
}

export function unusable(directory: string, why: string, options?: ErrorOptions): XPaxosError {
  return new XPaxosError('BAD_CONFIG', `Cannot use ${directory} as the data directory: ${why}.`, options);
}

const NOT_A_DIRECTORY = 'it is a file, or lies under one. Give the path of a directory';
const NO_PERMISSION =
  'permission was denied. Let this user read and write it and its files, or choose another';
const PATH_PROBLEMS: Partial<Record<string, string>> = {
  EEXIST: NOT_A_DIRECTORY,
  ENOTDIR: NOT_A_DIRECTORY,
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: 'its file system is read-only. Mount it for writing, or choose another',
  ENOENT: 'the path leads nowhere. Check it for a broken link',
  ELOOP: 'its links form a loop. Repair them, or choose another',
  ENAMETOOLONG: 'the path is too long. Choose a shorter one',
};

/** While opening, some system errors speak of the chosen path rather than of the disk. */
export function openFailed(directory: string, error: unknown): XPaxosError {
  const why = PATH_PROBLEMS[errnoOf(error) ?? ''];
  return why === undefined ? storageFailed(directory, error) : unusable(directory, why, { cause: error });
}
