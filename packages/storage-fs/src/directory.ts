import { constants } from 'node:fs';
import { access, mkdir, open, readdir } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { XPaxosError } from '@xpaxos/core';
import { tryLock } from 'fs-native-extensions';
import { FILE_MODE, syncDirectory } from './disk.ts';
import { errnoOf, missing, unusable } from './failures.ts';
import { segmentIndexes } from './segment.ts';

const META_NAME = 'xpaxos.meta';
const LEFT_BY_THE_SYSTEM = ['lost+found', '.DS_Store'];

export function metaPath(directory: string): string {
  return join(directory, META_NAME);
}

/** Makes the directory if need be, and returns its locked meta file. Closing that releases the lock. */
export async function lockDirectory(directory: string): Promise<FileHandle> {
  const outermost = await mkdir(directory, { recursive: true, mode: 0o700 });
  await access(directory, constants.R_OK | constants.W_OK | constants.X_OK);
  const names = await readdir(directory);
  if (!names.includes(META_NAME)) {
    refuseUnlessEmpty(directory, names);
    await syncParents(directory, outermost ?? directory);
  }
  const meta = await open(metaPath(directory), constants.O_RDWR | constants.O_CREAT, FILE_MODE);
  try {
    // The lock belongs to this open file, not to the process, so it also stops a second open from within.
    if (tryLock(meta.fd)) return meta;
    throw new XPaxosError(
      'DATA_DIR_LOCKED',
      `The data directory ${directory} is in use by a running replica. ` +
        'Stop that replica, or give this one a directory of its own.',
    );
  } catch (error) {
    await meta.close();
    throw error;
  }
}

function refuseUnlessEmpty(directory: string, names: readonly string[]): void {
  if (segmentIndexes(names).length > 0) throw missing(metaPath(directory));
  const foreign = names.find((name) => !LEFT_BY_THE_SYSTEM.includes(name));
  if (foreign === undefined) return;
  throw unusable(
    directory,
    `it holds ${JSON.stringify(foreign)} and is not an xpaxos data directory. Choose an empty or new one`,
  );
}

async function syncParents(directory: string, outermost: string): Promise<void> {
  for (let child = directory; ; child = dirname(child)) {
    await syncDirectory(dirname(child)).catch((error: unknown) => {
      // An administrator may hand out a directory inside one that this user cannot list.
      if (errnoOf(error) !== 'EACCES') throw error;
    });
    if (child.length <= outermost.length) return;
  }
}
