import { open, readdir, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { XPaxosError, type Callback, type Storage } from '@xpaxos/core';
import { tryLock } from 'fs-native-extensions';
import { Chunks } from './chunks.ts';
import { CHUNKS_NAME, LOCK_NAME, META_NAME, setAsideFolders } from './directory.ts';
import { ignoring, openFailed, storageFailed, unusable } from './failures.ts';
import { Reader } from './reader.ts';
import { readLog } from './recovery.ts';
import { segmentIndexes } from './segment.ts';

function refuseWrite(): never {
  throw new XPaxosError('INTERNAL', 'This storage was opened for reading only.');
}

async function refuseOtherDirectory(directory: string): Promise<void> {
  const names = await readdir(directory);
  if (names.includes(META_NAME) || names.includes(CHUNKS_NAME) || segmentIndexes(names).length > 0) return;
  throw unusable(directory, 'it holds no xpaxos data. Give what "serve" had as --data');
}

/** Reads a data directory that no replica is using, and changes nothing in it. None can start until `close`. */
export function readOnlyStorage(directory: string): Storage {
  const chunks = Chunks.existing(directory);
  let lock: FileHandle | undefined;
  let reader: Reader | undefined;
  const answer = <T>(call: Promise<T>, done: Callback<T>): void =>
    void call.then(done, (error: unknown) => done(storageFailed(directory, error)));
  return {
    name: directory,
    async open(replay) {
      try {
        await refuseOtherDirectory(directory);
        lock = await open(join(directory, LOCK_NAME), 'r').catch(ignoring('ENOENT'));
        if (lock && !tryLock(lock.fd, { shared: true })) {
          throw new XPaxosError(
            'DATA_DIR_LOCKED',
            `The data directory ${directory} is in use by a running replica. Stop it, or use "xpaxos backup".`,
          );
        }
        reader = new Reader(await readLog(directory, replay));
        return { hasSetAside: (await setAsideFolders(directory)).length > 0 };
      } catch (error) {
        throw openFailed(directory, error);
      }
    },
    read: (extents, done) => answer(reader!.read(extents), done),
    getChunk: (hash, done) => answer(chunks.get(hash), done),
    getChunkParts: (parts, done) => answer(chunks.getParts(parts), done),
    async close() {
      await reader?.close();
      await lock?.close();
    },
    append: refuseWrite,
    dropBefore: refuseWrite,
    putChunk: refuseWrite,
    keepChunks: refuseWrite,
    setAside: refuseWrite,
    discardSetAside: refuseWrite,
  };
}
