import { checkChunks, memoryScratch, Replay } from '@xpaxos/core/backup';
import { machineFor, summaryOf, withCopy } from './copies.ts';
import { taskFor } from './jobs.ts';
import type { CopyOptions, VerifyResult } from './types.ts';

/** Checks every hash and signature of a backup or a data directory, offline, and changes nothing. Throws DATA_CORRUPT. */
export async function verifyCopy(options: CopyOptions): Promise<VerifyResult> {
  const task = taskFor(options, ['from'], ['cluster', 'machine']);
  return await withCopy(options, async (copy) => {
    const machine = machineFor(copy, options.machine);
    const replay = machine && new Replay(copy, { ...task, machine, scratch: memoryScratch(task.clock) });
    const chunks = await checkChunks(copy, task);
    await replay?.run();
    return { ...summaryOf(copy), chunks, replayed: replay !== undefined, records: replay?.records ?? null };
  });
}
