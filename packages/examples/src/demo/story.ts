import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { verifyEvidence, type Client } from 'xpaxos';
import type { counter } from '../counter.ts';
import { allCaughtUp, faultOf } from '../harness/conditions.ts';
import { CountingLoad } from '../harness/counting-load.ts';
import type { LocalCluster } from '../harness/local-cluster.ts';
import { confirm, figure, heading, say, showCommand, tick } from '../harness/narrator.ts';

const LYING_COUNTER = fileURLToPath(new URL('lying-counter.js', import.meta.url));
const IN_FLIGHT = 200;
const SCENE_MS = 1500;

interface Stage {
  readonly cluster: LocalCluster;
  readonly client: Client<typeof counter>;
  readonly load: CountingLoad;
}

async function showStatus(cluster: LocalCluster): Promise<void> {
  const { code, stdout, stderr } = await cluster.xpaxos('client', 'status');
  showCommand('xpaxos status', stdout + stderr);
  assert.equal(code, 0, 'The cluster cannot commit.');
}

/** Lets the count run for a moment. */
async function watchCount(load: CountingLoad): Promise<void> {
  const [from, start] = [load.acknowledged, performance.now()];
  while (performance.now() - start < SCENE_MS) {
    await sleep(50);
    tick(`count ${figure(load.acknowledged)}`);
  }
  const perSecond = ((load.acknowledged - from) * 1000) / (performance.now() - start);
  say(`count ${figure(load.acknowledged)}, rising by ${figure(perSecond)} a second`);
}

async function killThePrimary({ cluster, client, load }: Stage): Promise<string> {
  const before = await allCaughtUp(client);
  const victim = before.primary!;
  heading(`3. Kill the primary, ${victim}, with SIGKILL`);
  load.takeLongestPauseMs();
  await cluster.kill([victim]);
  await load.progress();

  const after = await client.status();
  assert(after.view! > before.view! && after.primary !== victim, 'The view did not change.');
  confirm(`View ${before.view!} gave way to view ${after.view!}, and ${after.primary!} is the primary.`);
  confirm(`No call failed. The longest pause was ${figure(load.takeLongestPauseMs())} ms.`);
  await watchCount(load);
  await showStatus(cluster);
  return victim;
}

async function restart({ cluster, client }: Stage, id: string): Promise<void> {
  heading(`4. Restart ${id} from its data directory`);
  const start = performance.now();
  await cluster.start([id]);
  const { replicas } = await allCaughtUp(client);
  const { applied } = replicas.find((replica) => replica.id === id)!;
  confirm(`${id} caught up to log entry ${figure(applied!)} in ${figure(performance.now() - start)} ms.`);
  await showStatus(cluster);
}

async function exposeALiar({ cluster, client, load }: Stage): Promise<void> {
  const liar = (await allCaughtUp(client)).primary!;
  heading(`5. Restart ${liar} with a counter that lies: it answers a million too much`);
  await cluster.replica(liar).kill('SIGTERM');
  await cluster.start([liar], LYING_COUNTER);

  const { evidence } = await faultOf(client, liar);
  const { replica, kind } = verifyEvidence(cluster.file, evidence);
  assert.deepEqual({ replica, kind }, { replica: liar, kind: 'divergence' });
  confirm(`${liar} is exposed for ${kind}. The proof checks offline, with the cluster file alone.`);
  await load.progress();
  confirm('Service goes on.');
  await watchCount(load);
  await showStatus(cluster);
}

async function settleAccounts({ cluster, load }: Stage): Promise<void> {
  heading('6. Stop, and check every answer');
  const count = await load.finish();
  const { stdout } = await cluster.xpaxos('client', 'query', 'value');
  showCommand('xpaxos query value', stdout);
  assert.equal(stdout.trim(), String(count));
  confirm(`${figure(count)} calls of add(1) returned each number from 1 to ${figure(count)} exactly once.`);
  confirm('Nothing was lost, nothing was repeated, and no lie was accepted.');
}

export async function tellStory(cluster: LocalCluster, client: Client<typeof counter>): Promise<void> {
  heading('1. Start three replicas of a counter');
  say('Each is a process with its own key, and its own log on disk.');
  await cluster.start(cluster.ids);
  await allCaughtUp(client);
  await showStatus(cluster);

  heading(`2. Count, with ${IN_FLIGHT} calls of add(1) in flight`);
  say('Each answer is synced to two disks and signed by two replicas.');
  const stage = { cluster, client, load: new CountingLoad(client, IN_FLIGHT) };
  await stage.load.progress();
  await watchCount(stage.load);

  await restart(stage, await killThePrimary(stage));
  await exposeALiar(stage);
  await settleAccounts(stage);
}
