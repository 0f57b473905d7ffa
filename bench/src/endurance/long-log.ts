import { randomInt } from 'node:crypto';
import type { Log } from 'xpaxos';
import { figure, speed, spread } from './format.ts';
import { Rig, type RigOptions } from './rig.ts';
import { appending, VALUES_PER_MIB, PATIENT } from './workloads.ts';

const SEEKS = 200;
const WRITES_DURING_TRANSFER = 5000;

export interface LongLogOptions extends RigOptions {
  readonly mib: number;
}

/** Fails unless each record holds its own index. Gives the time that it took. */
async function readBack(log: Log<Uint8Array>, from: number, to: number): Promise<number> {
  const start = performance.now();
  let expected = from;
  for await (const { index, value } of log.read({ from, to, ...PATIENT })) {
    if (index !== expected++ || new DataView(value.buffer).getFloat64(0, true) !== index) {
      throw new Error(`Record ${expected - 1} came back wrong.`);
    }
  }
  if (expected !== to + 1) throw new Error(`The log ended at ${expected - 1}, not at ${to}.`);
  return performance.now() - start;
}

async function seek(log: Log<Uint8Array>, last: number): Promise<string> {
  const times: number[] = [];
  for (const index of Array.from({ length: SEEKS }, () => randomInt(last) + 1)) {
    times.push(await readBack(log, index, index));
  }
  return `${spread(times, 1)} ms`;
}

async function write(rig: Rig, log: Log<Uint8Array>, mib: number): Promise<void> {
  const { load } = rig;
  for (const mark of [mib / 10, mib]) {
    const [start, from] = [performance.now(), load.operations];
    await rig.untilWrites(mark * VALUES_PER_MIB);
    await load.stop();
    const rate = ((load.operations - from) * 1000) / (performance.now() - start);
    console.log(
      `Up to ${figure(mark)} MiB: ${figure(rate)} appends/s, longest pause ${figure(load.takeLongestPauseMs())} ms`,
    );
    console.log(`  One record at a random index: ${await seek(log, load.operations)}`);
    console.log(`  Peak RSS, MiB: ${rig.peaks()}`);
    if (mark < mib) load.start();
  }
}

export async function longLog(options: LongLogOptions): Promise<void> {
  await Rig.run({ ...options, workload: appending() }, async (rig) => {
    const { deployment, load } = rig;
    await using remote = await deployment.connectLog<Uint8Array>();
    const view = await rig.view();
    await write(rig, remote, options.mib);
    const last = load.operations;
    const mib = last / VALUES_PER_MIB;
    console.log(`Read back by a client: ${speed(mib, await readBack(remote, 1, last))}`);
    console.log(`  Peak RSS, MiB: ${rig.peaks()}`);

    const { id } = (await rig.status()).replicas.find(({ role }) => role === 'passive')!;
    await rig.wipe(id);
    load.limitTo(WRITES_DURING_TRANSFER);
    load.start();
    const start = performance.now();
    await rig.start(id);
    await rig.untilCaughtUp(id);
    const caughtUp = speed(load.operations / VALUES_PER_MIB, performance.now() - start);
    console.log(
      `${id}, wiped under ${figure(WRITES_DURING_TRANSFER)} appends/s, from its start until it takes part: ${caughtUp}`,
    );
    console.log(`  Peak RSS, MiB: ${rig.peaks()}`);
    await load.stop();
    console.log(`View changes: ${(await rig.view()) - view}`);

    await rig.kill(id);
    await using embedded = await deployment.openLog<Uint8Array>(id);
    await embedded.ready(PATIENT);
    console.log(`Read back inside ${id}: ${speed(mib, await readBack(embedded, 1, last))}`);
    console.log(`  One record at a random index: ${await seek(embedded, last)}`);
  });
}
