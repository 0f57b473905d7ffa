import { figure, printRow, spread } from './format.ts';
import { nextFullCheckpoint } from './full-state.ts';
import { Rig, type RigOptions } from './rig.ts';
import { MIB, storingValues, VALUES_PER_MIB, type StateOptions } from './workloads.ts';

const MAX_CHECKPOINT_BYTES = 16 * 1024 * MIB;
/** The baseline keeps its whole log on three disks, and must end before its first checkpoint. */
const MAX_BASELINE_WRITES = 10 * 1024 * VALUES_PER_MIB;

export interface CheckpointOptions extends RigOptions, StateOptions {
  readonly cycles: number;
  readonly repeats: number;
}

interface Stretch {
  /** The writes made before it, and in it. */
  readonly from: number;
  readonly writes: number;
  readonly perSecond: number;
  readonly pauseMs: number;
  readonly viewChanges: number;
}

async function measure(rig: Rig, label: string, run: () => Promise<void>): Promise<Stretch> {
  const view = await rig.view();
  const [start, from] = [performance.now(), rig.load.operations];
  rig.load.takeLongestPauseMs();
  await run();
  const writes = rig.load.operations - from;
  const perSecond = (writes * 1000) / (performance.now() - start);
  const pauseMs = rig.load.takeLongestPauseMs();
  const viewChanges = (await rig.view()) - view;
  printRow(label, writes, perSecond, pauseMs, viewChanges);
  return { from, writes, perSecond, pauseMs, viewChanges };
}

function withCheckpoints(options: CheckpointOptions): Promise<Stretch> {
  return Rig.run({ ...options, workload: storingValues(options) }, async (rig) => {
    const watch = rig.watchCheckpoints('r0');
    await nextFullCheckpoint(rig, watch, options.mib);
    return await measure(rig, 'default', async () => {
      for (let cycle = 0; cycle < options.cycles; cycle++) await nextFullCheckpoint(rig, watch, options.mib);
    });
  });
}

function withoutCheckpoints(options: CheckpointOptions, like: Stretch): Promise<Stretch> {
  const settings = { checkpointBytes: MAX_CHECKPOINT_BYTES };
  return Rig.run({ ...options, workload: storingValues(options), settings }, async (rig) => {
    const watch = rig.watchCheckpoints('r0');
    const from = Math.min(like.from, MAX_BASELINE_WRITES / 2);
    await rig.untilWrites(from);
    const end = Math.min(from + like.writes, MAX_BASELINE_WRITES);
    const stretch = await measure(rig, 'none', () => rig.untilWrites(end));
    if (watch.lastWrittenAt !== undefined) {
      throw new Error('The baseline made a checkpoint. Choose fewer --cycles, or a higher --concurrency.');
    }
    return stretch;
  });
}

export async function checkpoints(options: CheckpointOptions): Promise<void> {
  const { mib, state, cycles, repeats } = options;
  console.log(`Writes of 1 KiB to ${mib} MiB of ${state} state. Whole checkpoint cycles per run: ${cycles}.`);
  printRow('checkpoints', 'writes', 'writes/s', 'pause ms', 'view changes');
  const runs: Stretch[] = [];
  const costs: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const run = await withCheckpoints(options);
    const baseline = await withoutCheckpoints(options, run);
    runs.push(run);
    costs.push(100 * (1 - run.perSecond / baseline.perSecond));
  }
  console.log(`Throughput lost to checkpoints, in percent: ${spread(costs)}.`);
  console.log(`Longest pause with them: ${figure(Math.max(...runs.map(({ pauseMs }) => pauseMs)))} ms.`);
  console.log(`View changes with them: ${runs.reduce((sum, { viewChanges }) => sum + viewChanges, 0)}.`);
}
