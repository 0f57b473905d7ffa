import { randomInt } from 'node:crypto';
import type { Client } from 'xpaxos';
import { REPLICAS } from '../deployment.ts';
import { figure, printRow } from './format.ts';
import { diskMiB, memoryMiB } from './gauges.ts';
import { Rig, type RigOptions } from './rig.ts';
import { countingOnce, PATIENT } from './workloads.ts';

const REPEATS = 10_000;

export interface IdsOptions extends RigOptions {
  readonly operations: readonly number[];
}

/** Repeats of ids from all over the past, each of which must get its first result. Gives their rate. */
async function repeat(client: Client, used: number): Promise<number> {
  const start = performance.now();
  const ids = Array.from({ length: REPEATS }, () => randomInt(used) + 1);
  const results = await Promise.all(ids.map((id) => client.commands.add!(1, { ...PATIENT, id })));
  if (results.some((result, at) => result !== ids[at])) throw new Error('A repeat got another result.');
  return (REPEATS * 1000) / (performance.now() - start);
}

export async function ids(options: IdsOptions): Promise<void> {
  await Rig.run({ ...options, workload: countingOnce() }, async (rig) => {
    const { load, deployment } = rig;
    await using client = await deployment.connect();
    const view = await rig.view();
    printRow('ids', 'calls/s', 'longest pause', 'peak RSS, MiB', 'disk, MiB', 'old repeats/s');
    for (const mark of options.operations) {
      const [start, from] = [performance.now(), load.operations];
      await rig.untilWrites(mark);
      await load.stop();
      const rate = ((load.operations - from) * 1000) / (performance.now() - start);
      const memory = Math.max(...REPLICAS.map((id) => memoryMiB(rig.servers.get(id)!.pid, 'peak')));
      const [pause, disk] = [load.takeLongestPauseMs(), diskMiB(deployment.path('r0'))];
      printRow(mark, rate, pause, memory, disk, await repeat(client, load.operations));
      load.start();
    }
    await load.stop();
    console.log(`View changes: ${(await rig.view()) - view}`);
    await rig.kill('r2');
    const start = performance.now();
    await rig.start('r2');
    await rig.untilCaughtUp('r2');
    console.log(`Restart until caught up: ${figure(performance.now() - start)} ms`);
  });
}
