import { REPLICAS } from '../deployment.ts';
import { figure, printRow, spread } from './format.ts';
import { diskMiB, memoryMiB } from './gauges.ts';
import { Rig, type RigOptions } from './rig.ts';
import { counting } from './workloads.ts';

const SAMPLE_MS = 100;

export interface SoakOptions extends RigOptions {
  readonly minutes: number;
  readonly intervals: number;
}

interface Interval {
  readonly perSecond: number;
  readonly pauseMs: number;
  /** The highest sample of each replica. */
  readonly memory: number[];
  readonly disk: number[];
}

const perReplica = (values: readonly number[]): string => values.map((value) => figure(value)).join('/');

async function measureInterval(rig: Rig, endsAt: number): Promise<Interval> {
  const [start, from] = [performance.now(), rig.load.operations];
  const memory = REPLICAS.map(() => 0);
  const disk = REPLICAS.map(() => 0);
  while (performance.now() < endsAt) {
    const next = performance.now() + SAMPLE_MS;
    await rig.until('the next sample', () => performance.now() >= next);
    REPLICAS.forEach((id, at) => {
      memory[at] = Math.max(memory[at]!, memoryMiB(rig.servers.get(id)!.pid, 'now'));
      disk[at] = Math.max(disk[at]!, diskMiB(rig.deployment.path(id)));
    });
  }
  const perSecond = ((rig.load.operations - from) * 1000) / (performance.now() - start);
  return { perSecond, pauseMs: rig.load.takeLongestPauseMs(), memory, disk };
}

export async function soak(options: SoakOptions): Promise<void> {
  await Rig.run({ ...options, workload: counting }, async (rig) => {
    const firstView = await rig.view();
    const start = performance.now();
    const intervals: Interval[] = [];
    console.log(`The counter at full load. Memory and disk are the maxima of ${REPLICAS.join('/')}.`);
    printRow('minute', 'writes/s', 'RSS MiB', 'disk MiB', 'pause ms', 'view');
    for (let number = 1; number <= options.intervals; number++) {
      const minute = (options.minutes * number) / options.intervals;
      const interval = await measureInterval(rig, start + minute * 60_000);
      intervals.push(interval);
      const { perSecond, memory, disk, pauseMs } = interval;
      printRow(figure(minute, 2), perSecond, perReplica(memory), perReplica(disk), pauseMs, await rig.view());
    }
    const peakMemory = REPLICAS.map((id) => memoryMiB(rig.servers.get(id)!.pid, 'peak'));
    const peakDisk = REPLICAS.map((_, at) => Math.max(...intervals.map(({ disk }) => disk[at]!)));
    console.log(`Writes a second: ${spread(intervals.map(({ perSecond }) => perSecond))}`);
    console.log(`Peak RSS: ${perReplica(peakMemory)} MiB. Peak disk use: ${perReplica(peakDisk)} MiB.`);
    console.log(`Longest pause: ${figure(Math.max(...intervals.map(({ pauseMs }) => pauseMs)))} ms.`);
    console.log(`View changes: ${(await rig.view()) - firstView}.`);
  });
}
