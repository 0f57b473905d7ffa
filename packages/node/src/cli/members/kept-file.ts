import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, XPaxosError, type Cluster } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { syncDirectory } from '@xpaxos/storage-fs';
import { createJsonFile } from '../../cluster-directory.ts';
import { loadCluster } from '../../config-files.ts';

export function epochOf({ history }: Cluster): number {
  return history?.changes.length ?? 0;
}

/** So that the members are not changed with no place to put their file. */
export function checkRewritable(path: string): void {
  try {
    const real = realpathSync(path);
    if (!statSync(real).isFile()) throw new Error('it is not a regular file');
    for (const each of [real, dirname(real)]) accessSync(each, constants.W_OK);
  } catch (error) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `The cluster file ${path} cannot be rewritten (${messageOf(error)}), so nothing was changed. Work on a copy that you can write to.`,
    );
  }
}

/** Replaces the file whole, unless it is as new already. Its owner, its mode and a link to it stay. */
export async function rewrite(path: string, cluster: Cluster): Promise<void> {
  const drafts: string[] = [];
  try {
    const real = realpathSync(path);
    if (epochOf(loadCluster(real, nativeCrypto)) >= epochOf(cluster)) return;
    const { mode, uid, gid } = statSync(real);
    const draft = `${real}.${nativeCrypto.random(4)}.tmp`;
    createJsonFile(draft, { content: cluster, mode }, drafts);
    chmodSync(draft, mode);
    if (process.getuid?.() === 0) chownSync(draft, uid, gid);
    renameSync(draft, real);
    await syncDirectory(dirname(real));
  } catch (error) {
    for (const draft of drafts) rmSync(draft, { force: true });
    throw new XPaxosError(
      'STORAGE_FAILED',
      `The cluster is in epoch ${epochOf(cluster)}, but ${path} could not be rewritten (${messageOf(error)}). Run \`xpaxos members refresh\` on a copy that you can write to.`,
      { outcome: 'unknown' },
    );
  }
}
