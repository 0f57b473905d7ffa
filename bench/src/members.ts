// Times changes of members on real processes under load, beside the pauses that the load has anyway: `bench:members`.
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, generateKey } from 'xpaxos';
import type { counter } from '../../packages/examples/src/counter.ts';
import { CountingLoad } from '../../packages/examples/src/harness/counting-load.ts';
import { LocalCluster } from '../../packages/examples/src/harness/local-cluster.ts';
import { freePorts } from '../../packages/examples/src/harness/ports.ts';
import { spread } from './endurance/format.ts';

const CALLS_AT_ONCE = 64;
const QUIET_MS = 200;

await using cluster = new LocalCluster(3);
await cluster.init();
await cluster.start(cluster.ids);
await using admin = await connect(cluster.as('admin'));
await using client = await connect<typeof counter>(cluster.as('client'));
const { members } = admin;
const load = new CountingLoad(client, CALLS_AT_ONCE);

async function measure(
  name: string,
  repeats: number,
  run: (round: number) => Promise<unknown>,
): Promise<void> {
  const [times, pauses]: [number[], number[]] = [[], []];
  for (let round = 0; round < repeats; round++) {
    await sleep(QUIET_MS);
    load.takeLongestPauseMs();
    const began = performance.now();
    await run(round);
    times.push(performance.now() - began);
    await load.progress();
    pauses.push(load.takeLongestPauseMs());
  }
  console.log(`${name}, ${repeats} times: takes ${spread(times)} ms, longest pause ${spread(pauses)} ms`);
}

async function primary(): Promise<string> {
  return (await admin.status()).primary!;
}

async function replace(old: string, id: string): Promise<void> {
  const { key, publicKey } = await generateKey();
  await writeFile(cluster.as(id).key, JSON.stringify(key));
  cluster.configure(await members.add({ id, address: `127.0.0.1:${(await freePorts(1))[0]!}`, publicKey }));
  await cluster.start([id]);
  await members.replace(old, id);
}

await load.progress();
await sleep(2000);
await measure('no change', 9, () => sleep(100));
await measure('add a client', 9, async (round) =>
  members.addClient({ id: `c${round}`, ...(await generateKey()) }),
);
await measure('move the primary role', 9, (round) => members.lead(`r${(round + 1) % 3}`));
await measure('replace the primary', 5, async (round) => replace(await primary(), `n${round}`));
console.log(`${await load.finish()} calls, none lost or repeated.`);
