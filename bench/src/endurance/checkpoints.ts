import { figure, printRow, spread } from './format.ts';
import { nextFullCheckpoint } from './full-state.ts';
import { Rig, type RigOptions } from './rig.ts';
import { storingValues, type StateOptions } from './workloads.ts';

/** After a checkpoint is stable, old chunks and log are still being deleted. */
const AFTERMATH_MS = 2000;

export interface CheckpointOptions extends RigOptions, StateOptions {
  readonly cycles: number;
}

interface Mark {
  readonly ms: number;
  readonly writes: number;
}

const perSecond = (from: Mark, to: Mark): number => ((to.writes - from.writes) * 1000) / (to.ms - from.ms);

/** Compares each whole cycle with its own quiet part, since two runs differ by more than checkpoints cost. */
export async function checkpoints(options: CheckpointOptions): Promise<void> {
  const { mib, state, cycles } = options;
  await Rig.run({ ...options, workload: storingValues(options) }, async (rig) => {
    const { load } = rig;
    const watch = rig.watchCheckpoints('r0');
    const mark = (): Mark => ({ ms: performance.now(), writes: load.operations });
    const finishCheckpoint = async (): Promise<Mark> => {
      await nextFullCheckpoint(rig, watch, mib);
      const calmAt = performance.now() + AFTERMATH_MS;
      await rig.until('the deletions', () => performance.now() >= calmAt);
      return mark();
    };
    let start = await finishCheckpoint();
    const view = await rig.view();
    const costs: number[] = [];
    console.log(`Writes of 1 KiB a second, to ${mib} MiB of ${state} state.`);
    printRow('between', 'in checkpoint', 'whole cycle', 'checkpoint s', 'pause between', 'pause in, ms');
    for (let cycle = 0; cycle < cycles; cycle++) {
      load.takeLongestPauseMs();
      await rig.until('the next checkpoint', () => watch.isWriting);
      const [begun, quietPauseMs] = [mark(), load.takeLongestPauseMs()];
      const end = await finishCheckpoint();
      const [quiet, busy, whole] = [perSecond(start, begun), perSecond(begun, end), perSecond(start, end)];
      printRow(
        quiet,
        busy,
        whole,
        figure((end.ms - begun.ms) / 1000, 1),
        quietPauseMs,
        load.takeLongestPauseMs(),
      );
      costs.push(100 * (1 - whole / quiet));
      start = end;
    }
    console.log(`Throughput lost to checkpoints, in percent: ${spread(costs)}.`);
    console.log(`View changes: ${(await rig.view()) - view}.`);
  });
}
