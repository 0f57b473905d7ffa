import { randomBytes } from 'node:crypto';
import { link, lstat, open, rename, rm, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { startClient, XPaxosError } from '@xpaxos/core';
import { BackupHandle, type LinkedCopy, type Task } from '@xpaxos/core/backup';
import { syncDirectory } from '@xpaxos/storage-fs';
import { wire } from '../open.ts';
import { replayOf, summaryOf, withCopy } from './copies.ts';
import { failedTo, sayNothingWritten, taskFor } from './jobs.ts';
import type { BackupOptions, BackupResult } from './types.ts';

/** One sync of everything at the end would hold up a replica that shares the disk. */
const BYTES_PER_SYNC = 16 * 2 ** 20;

async function refuseExisting(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => undefined))) return;
  throw new XPaxosError(
    'BAD_CONFIG',
    `${path} already exists, and a backup never overwrites. Choose another name.`,
  );
}

/** Gives the size of the file. */
async function takeInto(file: FileHandle, options: BackupOptions): Promise<number> {
  const { cluster, key, crypto, transport } = options;
  let [bytes, synced] = [0, 0];
  await using client = await startClient(wire({ cluster, key, crypto, transport }), BackupHandle);
  await client.take(async (parts) => {
    for (const part of parts) {
      await file.writeFile(part);
      bytes += part.length;
    }
    if (bytes - synced < BYTES_PER_SYNC) return;
    synced = bytes;
    await file.datasync();
  }, options);
  await file.sync();
  return bytes;
}

/** Unlike a rename, a link cannot replace a file that came meanwhile. Some file systems have none. */
async function publish(draft: string, path: string): Promise<void> {
  await link(draft, path).catch(async () => {
    await refuseExisting(path);
    await rename(draft, path);
  });
  await rm(draft, { force: true });
  await syncDirectory(dirname(path));
}

/** Only running a log's last entries shows which records it holds. */
async function contentOf(copy: LinkedCopy, task: Task): Promise<Omit<BackupResult, 'bytes'>> {
  const replay = replayOf(copy, undefined, task);
  await replay?.run();
  return { ...summaryOf(copy), records: replay?.records ?? null };
}

/** Copies a running cluster into one file, with all that was acknowledged before the call. The file appears only when whole. */
export async function backup(options: BackupOptions): Promise<BackupResult> {
  const task = taskFor(options, ['to'], ['cluster', 'key', 'timeoutMs', 'crypto', 'transport']);
  const { to } = options;
  await refuseExisting(to);
  const draft = `${to}.${randomBytes(4).toString('hex')}.partial`;
  const file = await open(draft, 'wx', 0o600).catch(failedTo('write', to));
  try {
    const bytes = await takeInto(file, options).finally(() => file.close());
    const summary = await withCopy({ from: draft }, (copy) => contentOf(copy, task));
    await publish(draft, to);
    return { ...summary, path: to, bytes };
  } catch (error) {
    await rm(draft, { force: true });
    return error instanceof XPaxosError ? sayNothingWritten('backup')(error) : failedTo('write', to)(error);
  }
}
