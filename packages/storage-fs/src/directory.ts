import { constants } from 'node:fs';
import { access, mkdir, open, readdir } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { XPaxosError } from '@xpaxos/core';
import { tryLock } from 'fs-native-extensions';
import { DIRECTORY_MODE, FILE_MODE, readAt, readStart, replaceFile, syncDirectory, writeAt } from './disk.ts';
import { ignoring, isCorrupt, unusable } from './failures.ts';
import {
  decodeFileHeader,
  encodeFileHeader,
  encodeMeta,
  FILE_HEADER_BYTES,
  LOCK_MAGIC,
  META_MAGIC,
  SALT_BYTES,
  SEGMENT_MAGIC,
} from './format.ts';
import type { Meta } from './format.ts';
import { SEGMENT_DRAFT, segmentIndexes, segmentPath } from './segment.ts';

export const META_NAME = 'xpaxos.meta';
export const CHUNKS_NAME = 'xpaxos.chunks';
export const DAMAGED_NAME = 'damaged';
const META_DRAFT = 'meta.tmp';
export const LOCK_NAME = 'xpaxos.lock';
const LEFT_BY_THE_SYSTEM = ['lost+found', '.DS_Store'];
const STAMP = encodeFileHeader(LOCK_MAGIC, { index: 0, capacity: 0, salt: Buffer.alloc(SALT_BYTES) });

export function metaPath(directory: string): string {
  return join(directory, META_NAME);
}

export function writeMeta(directory: string, meta: Meta): Promise<void> {
  const bytes = encodeMeta(meta);
  return replaceFile(metaPath(directory), join(directory, META_DRAFT), bytes, bytes.length);
}

/** The files that make up the log, apart from the meta file. */
export function logFiles(names: readonly string[]): string[] {
  return names.filter(
    (name) => name === META_DRAFT || name === SEGMENT_DRAFT || segmentIndexes([name]).length > 0,
  );
}

/** The numbered folders that hold logs which were set aside. */
export async function setAsideFolders(directory: string): Promise<string[]> {
  const names = await readdir(join(directory, DAMAGED_NAME)).catch(ignoring('ENOENT', 'ENOTDIR'));
  return names?.filter((name) => /^log-\d+$/.test(name)) ?? [];
}

/** Whether anything shows that a log was once complete here. All of it is made only after the log. */
export async function hadLog(directory: string, lock: FileHandle): Promise<boolean> {
  return (
    (await lock.stat()).size > 0 ||
    (await readdir(directory)).includes(CHUNKS_NAME) ||
    (await setAsideFolders(directory)).length > 0
  );
}

/** Whether the lock file has its header. It holds no data, so damage to it is no reason to give up the log. */
export function isStamped(directory: string, lock: FileHandle): Promise<boolean> {
  const path = join(directory, LOCK_NAME);
  return hasHeader(LOCK_MAGIC, path, readAt(lock, path, 0, FILE_HEADER_BYTES));
}

export async function stamp(lock: FileHandle): Promise<void> {
  await writeAt(lock, 0, [STAMP]);
  await lock.datasync();
}

/** Damage to one file must not hide that the others belong to a newer release. */
export async function refuseNewerLog(directory: string): Promise<void> {
  const check = (magic: string, path: string): Promise<boolean> =>
    hasHeader(magic, path, readStart(path, FILE_HEADER_BYTES));
  await check(META_MAGIC, metaPath(directory));
  for (const index of segmentIndexes(await readdir(directory))) {
    await check(SEGMENT_MAGIC, segmentPath(directory, index));
  }
}

/** False for a damaged header. One of a newer format throws. */
async function hasHeader(magic: string, path: string, bytes: Promise<Buffer>): Promise<boolean> {
  try {
    decodeFileHeader(magic, await bytes, path);
    return true;
  } catch (error) {
    if (isCorrupt(error)) return false;
    throw error;
  }
}

/** Makes the directory if need be, and returns its lock file. Closing that releases the lock. */
export async function lockDirectory(directory: string): Promise<FileHandle> {
  const outermost = await mkdir(directory, { recursive: true, mode: DIRECTORY_MODE });
  await access(directory, constants.R_OK | constants.W_OK | constants.X_OK);
  const names = await readdir(directory);
  if (!names.includes(LOCK_NAME)) {
    await refuseForeign(directory, names);
    await syncParents(directory, outermost ?? directory);
  }
  const lock = await open(join(directory, LOCK_NAME), constants.O_RDWR | constants.O_CREAT, FILE_MODE);
  try {
    // The lock belongs to this open file, not to the process, so it also stops a second open from within.
    if (tryLock(lock.fd)) return lock;
    throw new XPaxosError(
      'DATA_DIR_LOCKED',
      `The data directory ${directory} is in use by a running replica. ` +
        'Stop that replica, or give this one a directory of its own.',
    );
  } catch (error) {
    await lock.close();
    throw error;
  }
}

async function refuseForeign(directory: string, names: readonly string[]): Promise<void> {
  if (names.includes(META_NAME) || names.includes(CHUNKS_NAME) || segmentIndexes(names).length > 0) return;
  if ((await setAsideFolders(directory)).length > 0) return;
  const foreign = names.find((name) => !LEFT_BY_THE_SYSTEM.includes(name));
  if (foreign === undefined) return;
  throw unusable(
    directory,
    `it holds ${JSON.stringify(foreign)} and is not an xpaxos data directory. Choose an empty or new one`,
  );
}

async function syncParents(directory: string, outermost: string): Promise<void> {
  for (let child = directory; ; child = dirname(child)) {
    // An administrator may hand out a directory inside one that this user cannot list.
    await syncDirectory(dirname(child)).catch(ignoring('EACCES'));
    if (child.length <= outermost.length) return;
  }
}
