import type { kv } from '@xpaxos/examples';
import { figure } from '../../endurance/format.ts';
import { Rig } from '../../endurance/rig.ts';
import type { Workload } from '../../endurance/workloads.ts';
import { PATIENT, type TargetOptions } from '../clusters.ts';
import { timeOf } from '../timing.ts';
import { SHAPES, timingOf } from './suite.ts';
import { printHeading, printTimings } from './table.ts';

const KEYS = 1_000_000;
const { value, isSound } = SHAPES['100 B'];

/** Each write makes a key, whose version is then its place among all writes. */
function filling(): Workload {
  let keys = 0;
  return {
    machine: () => 'kv',
    write: (client) => client.commands.set!({ key: `key ${++keys}`, value }, PATIENT),
    count: async (client) => ((await client.queries.get!(`key ${keys}`)) as { version: number }).version,
  };
}

export async function manyKeys(options: TargetOptions): Promise<void> {
  await Rig.run({ ...options, workload: filling() }, async (rig) => {
    const { load } = rig;
    const view = await rig.view();
    const fillMs = await timeOf(() => rig.untilWrites(KEYS).then(() => load.stop()));
    await using store = await rig.deployment.connect<typeof kv>();
    // The last key is left alone, since the rig's count rests on it.
    const anyKey = (): string => `key ${1 + Math.floor(Math.random() * (KEYS - 1))}`;
    const get = async (): Promise<void> => {
      if (!isSound((await store.queries.get(anyKey()))?.value)) throw new Error('A value came back wrong.');
    };
    const set = (): Promise<number> => store.commands.set({ key: anyKey(), value });
    printHeading(`A kv store of ${figure(KEYS)} keys, from a client`);
    await printTimings(
      options,
      async (round) => ({ set: await timingOf(set, round), get: await timingOf(get, round) }),
      ['100 B'],
    );
    const rate = figure((load.operations * 1000) / fillMs);
    console.log(
      `Filled at ${rate} keys a second; the longest pause was ${figure(load.takeLongestPauseMs())} ms.`,
    );
    console.log(`Peak RSS, MiB: ${rig.peaks()}. View changes: ${(await rig.view()) - view}.`);
    await rig.kill('r2');
    const restartMs = await timeOf(() => rig.start('r2').then(() => rig.untilCaughtUp('r2')));
    console.log(`Restart until caught up: ${figure(restartMs)} ms.`);
  });
}
