import { REPLICAS } from '../deployment.ts';
import type { SeenCheckpoint } from './checkpoint-watch.ts';
import { figure, speed } from './format.ts';
import { nextFullCheckpoint } from './full-state.ts';
import { memoryMiB } from './gauges.ts';
import { Rig, type RigOptions } from './rig.ts';
import { storingValues, VALUES_PER_MIB, type StateOptions } from './workloads.ts';

export interface TransferOptions extends RigOptions, StateOptions {
  readonly rate: number;
}

async function measure(rig: Rig, id: string, mib: number, checkpoint: SeenCheckpoint): Promise<void> {
  const { load } = rig;
  const view = await rig.view();
  load.takeLongestPauseMs();
  await rig.wipe(id);
  const [start, from] = [Date.now(), load.operations];
  await rig.start(id);
  const server = rig.servers.get(id)!;
  let loadedPeakMiB = 0;
  await rig.untilCaughtUp(id, ({ applied }) => {
    if (applied) loadedPeakMiB ||= memoryMiB(server.pid, 'peak');
  });
  const [end, { operations }] = [Date.now(), load];
  const lines = server.output().split('\n');
  const loggedAt = (words: string): number =>
    Date.parse(lines.find((line) => line.includes(words))?.split(' ')[0] ?? '');
  const [fetchingAt, loadedAt] = [loggedAt('Fetching the checkpoint'), loggedAt('Loaded the checkpoint')];
  if (!fetchingAt || !loadedAt) throw new Error(`${id} caught up without fetching a checkpoint.`);

  const logMiB = (operations - checkpoint.operations) / VALUES_PER_MIB;
  console.log(
    `\nLoad meanwhile:              ${figure(((operations - from) * 1000) / (end - start))} writes/s`,
  );
  console.log(`Start, and fetching the log: ${figure((fetchingAt - start) / 1000, 2)} s`);
  console.log(`State fetched and loaded:    ${speed(mib, loadedAt - fetchingAt)}`);
  console.log(`In all, with the later log:  ${speed(mib + logMiB, end - start)}`);
  console.log(`Peak RSS, MiB:               ${rig.peaks()}; ${id} ${figure(loadedPeakMiB)} when loaded`);
  console.log(`Longest pause:               ${figure(load.takeLongestPauseMs())} ms`);
  console.log(`View changes:                ${(await rig.view()) - view}`);
}

export async function transfer(options: TransferOptions): Promise<void> {
  const { mib, state, rate } = options;
  await Rig.run({ ...options, workload: storingValues(options) }, async (rig) => {
    const watch = rig.watchCheckpoints('r0');
    const checkpoint = await nextFullCheckpoint(rig, watch, mib);
    const { id } = (await rig.status()).replicas.find(({ role }) => role === 'passive')!;
    console.log(`${mib} MiB of ${state} state. The passive replica, ${id}, is wiped under load.`);
    for (const perSecond of [rate, Infinity]) {
      rig.load.limitTo(perSecond);
      await rig.progress();
      await measure(rig, id, mib, checkpoint);
    }
    if (watch.stable.at(-1) !== checkpoint) throw new Error('A later checkpoint overtook the one measured.');

    // The final count then needs the word of the replica that was wiped.
    await rig.kill(REPLICAS.find((other) => other !== id)!);
    await rig.progress();
  });
}
