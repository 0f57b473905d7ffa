import { checkChunks } from '@xpaxos/core/backup';
import { replayOf, summaryOf, withCopy } from './copies.ts';
import { taskFor } from './jobs.ts';
import type { CopyOptions, VerifyResult } from './types.ts';

/** Checks every hash and signature of a backup or a data directory, offline, and changes nothing. Throws DATA_CORRUPT. */
export async function verifyCopy(options: CopyOptions): Promise<VerifyResult> {
  const task = taskFor(options, ['from'], ['cluster', 'machine']);
  return await withCopy(options, async (copy) => {
    const replay = replayOf(copy, options.machine, task);
    const chunks = await checkChunks(copy, task);
    await replay?.run();
    return { ...summaryOf(copy), chunks, replayed: replay !== undefined, records: replay?.records ?? null };
  });
}
