import { setTimeout as sleep } from 'node:timers/promises';
import { cpuMs, memoryMiB } from '../endurance/gauges.ts';
import { Rig } from '../endurance/rig.ts';
import { appending } from '../endurance/workloads.ts';
import type { TargetOptions } from './clusters.ts';
import { repeated } from './timing.ts';
import { report } from './verdict.ts';

const LOAD_MS = 6000;
/** For the last checkpoint to be written, and its log deleted. */
const SETTLE_MS = 2000;
const IDLE_MS = 4000;

/** Each repeat has a fresh cluster, and gives the figures of its worst replica. */
export async function footprint(options: TargetOptions): Promise<void> {
  const runs = await repeated(options.repeats, () =>
    Rig.run({ ...options, workload: appending() }, async (rig) => {
      const pids = [...rig.servers.values()].map(({ pid }) => pid);
      await sleep(LOAD_MS);
      await rig.load.stop();
      await sleep(SETTLE_MS);
      const [start, before] = [performance.now(), pids.map(cpuMs)];
      await sleep(IDLE_MS);
      const busiestMs = Math.max(...pids.map((pid, at) => cpuMs(pid) - before[at]!));
      return {
        idle: (100 * busiestMs) / (performance.now() - start),
        memory: Math.max(...pids.map((pid) => memoryMiB(pid, 'peak'))),
      };
    }),
  );
  const [memory, idle] = [runs.map((run) => run.memory), runs.map((run) => run.idle)];
  report('Peak resident memory under appends of 1 KiB', memory, { unit: 'MiB', atMost: 250 });
  report('Idle, with a client connected', idle, { unit: '% of a core', decimals: 2, atMost: 1 });
}
