import { REPLICAS } from '../deployment.ts';
import type { CheckpointWatch } from './checkpoint-watch.ts';
import { figure, printRow, spread } from './format.ts';
import { Rig, type RigOptions } from './rig.ts';
import { counting } from './workloads.ts';

export interface HistoryOptions extends RigOptions {
  readonly operations: readonly number[];
  readonly repeats: number;
  readonly spacing: number;
}

interface Crash {
  readonly outageMs: number;
  readonly restartMs: number;
}

/** Kills the primary under load, and then restarts it with the load stopped. */
async function crash(rig: Rig, watches: ReadonlyMap<string, CheckpointWatch>): Promise<Crash> {
  const { load } = rig;
  const victim = (await rig.status()).primary!;
  const { operations } = load;
  const checkpointed = watches.get(victim)!.lastWrittenAt;
  load.takeLongestPauseMs();
  await rig.kill(victim);
  await rig.progress();
  const outageMs = load.takeLongestPauseMs();
  await load.stop();

  const start = performance.now();
  await rig.start(victim);
  const listeningMs = performance.now() - start;
  await rig.untilCaughtUp(victim);
  const restartMs = performance.now() - start;
  printRow(
    operations,
    checkpointed === undefined ? '-' : operations - checkpointed,
    outageMs,
    listeningMs,
    restartMs,
  );
  load.start();
  return { outageMs, restartMs };
}

export async function history(options: HistoryOptions): Promise<void> {
  await Rig.run({ ...options, workload: counting }, async (rig) => {
    const watches = new Map(REPLICAS.map((id) => [id, rig.watchCheckpoints(id)]));
    const summaries: string[] = [];
    console.log('The counter: kill -9 of the primary under load, then its restart without load.');
    printRow('writes', 'past checkpoint', 'outage ms', 'listening ms', 'caught up ms');
    for (const mark of options.operations.toSorted((a, b) => a - b)) {
      const crashes: Crash[] = [];
      for (let repeat = 0; repeat < options.repeats; repeat++) {
        await rig.progress();
        await rig.untilWrites(mark + repeat * options.spacing);
        crashes.push(await crash(rig, watches));
      }
      const [outage, restart] = (['outageMs', 'restartMs'] as const).map((field) =>
        spread(crashes.map((sample) => sample[field])),
      );
      summaries.push(`From ${figure(mark)} writes: outage ${outage!} ms, restart ${restart!} ms.`);
    }
    console.log(summaries.join('\n'));
  });
}
