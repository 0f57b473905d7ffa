import type { CheckpointWatch, SeenCheckpoint } from './checkpoint-watch.ts';
import type { Rig } from './rig.ts';
import { VALUES_PER_MIB } from './workloads.ts';

/** Resolves just after a checkpoint that began with the state at its full size has become stable. */
export async function nextFullCheckpoint(
  rig: Rig,
  watch: CheckpointWatch,
  mib: number,
): Promise<SeenCheckpoint> {
  const before = watch.stable.length;
  const isFull = ({ operations, chunks }: SeenCheckpoint): boolean =>
    operations >= mib * VALUES_PER_MIB && chunks >= mib;
  // The watch takes the first two checkpoints for one, and so cannot say when the second began.
  const find = (): SeenCheckpoint | undefined => watch.stable.slice(Math.max(before, 1)).find(isFull);
  await rig.until('a stable checkpoint of the full state', () => find() !== undefined);
  return find()!;
}
