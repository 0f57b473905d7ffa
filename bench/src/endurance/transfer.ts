import { existsSync, renameSync } from 'node:fs';
import { REPLICAS } from '../deployment.ts';
import { figure } from './format.ts';
import { nextFullCheckpoint } from './full-state.ts';
import { memoryMiB } from './gauges.ts';
import { Rig, type RigOptions } from './rig.ts';
import { MIB, storingValues, VALUES_PER_MIB, type StateOptions } from './workloads.ts';

interface Recovery {
  /** Both from the start of the process. */
  readonly loadedMs: number;
  readonly caughtUpMs: number;
  readonly peakWhenLoadedMiB: number;
  /** The positions of the checkpoints that it set out to fetch. */
  readonly fetched: number[];
  readonly applied: number;
}

/** Moves its files away, since deleting gigabytes would take the disk from the transfer. */
async function wipe(rig: Rig, id: string): Promise<void> {
  await rig.kill(id);
  for (const path of [id, `${id}-state`].map((name) => rig.deployment.path(name))) {
    if (existsSync(path)) renameSync(path, `${path}-wiped`);
  }
}

async function recover(rig: Rig, id: string): Promise<Recovery> {
  const start = performance.now();
  await rig.start(id);
  const server = rig.servers.get(id)!;
  const fetched = new Set<number>();
  let loaded: Pick<Recovery, 'loadedMs' | 'peakWhenLoadedMiB'> | undefined;
  let applied = 0;
  await rig.untilCaughtUp(id, (status) => {
    for (const [, position] of server.output().matchAll(/Fetching the checkpoint at position (\d+)/g)) {
      fetched.add(Number(position));
    }
    applied = status.applied ?? 0;
    if (applied === 0) return;
    loaded ??= { loadedMs: performance.now() - start, peakWhenLoadedMiB: memoryMiB(server.pid, 'peak') };
  });
  if (fetched.size === 0) throw new Error(`${id} caught up without fetching a checkpoint.`);
  return { ...loaded!, caughtUpMs: performance.now() - start, fetched: [...fetched], applied };
}

export async function transfer(options: RigOptions & StateOptions): Promise<void> {
  const { mib } = options;
  const speed = (ms: number): string => `${figure(ms / 1000, 2)} s, ${figure((mib * MIB) / ms / 1000)} MB/s`;
  await Rig.run({ ...options, workload: storingValues(options) }, async (rig) => {
    const { load } = rig;
    const checkpoint = await nextFullCheckpoint(rig, rig.watchCheckpoints('r0'), mib);
    const { replicas, view } = await rig.status();
    const { id } = replicas.find(({ role }) => role === 'passive')!;
    load.takeLongestPauseMs();
    await wipe(rig, id);
    const from = load.operations;
    const { loadedMs, caughtUpMs, peakWhenLoadedMiB, fetched, applied } = await recover(rig, id);
    const { operations } = load;
    const peaks = REPLICAS.map((name) => `${name} ${figure(memoryMiB(rig.servers.get(name)!.pid, 'peak'))}`);
    const replayed =
      fetched.length === 1
        ? `about ${figure((operations - checkpoint.operations) / VALUES_PER_MIB)} MiB`
        : `after ${fetched.length - 1} changes to a newer checkpoint`;
    console.log(`${mib} MiB of ${options.state} state. The passive replica, ${id}, was wiped under load.`);
    console.log(`State loaded:               ${speed(loadedMs)}`);
    console.log(`Caught up and taking part:  ${speed(caughtUpMs)}`);
    console.log(`Log replayed:               ${figure(applied - fetched.at(-1)!)} entries, ${replayed}`);
    console.log(`Load meanwhile:             ${figure(((operations - from) * 1000) / caughtUpMs)} writes/s`);
    console.log(
      `Peak RSS, MiB:              ${peaks.join(', ')}; ${id} ${figure(peakWhenLoadedMiB)} when loaded`,
    );
    console.log(`Longest pause:              ${figure(load.takeLongestPauseMs())} ms`);
    console.log(`View changes:               ${(await rig.view()) - view!}`);

    // The final count then needs the word of the replica that was wiped.
    await rig.kill(REPLICAS.find((other) => other !== id)!);
    await rig.progress();
  });
}
