import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_SETTINGS } from '@xpaxos/core';
import { listGroups } from '@xpaxos/core/internal';
import { deadline } from '../deadline.ts';
import { Rig } from '../endurance/rig.ts';
import { appending, VALUE_BYTES } from '../endurance/workloads.ts';
import { inSandbox } from '../sandbox.ts';
import { connectTo, startEtcd } from '../systems/etcd.ts';
import { serverNames } from '../systems/peers.ts';
import { requireEtcd, type TargetOptions } from './clusters.ts';
import { inTurn, repeated } from './timing.ts';
import { report } from './verdict.ts';

/** Of steady load before and after each event. */
const STEADY_MS = 500;
const WAIT_MS = 2 * DEFAULT_SETTINGS.deltaMs;
/** etcd drops what it has passed on to a dead leader, so a client that gives up early sees the least outage. */
const ETCD_RETRY_MS = 50;
const ETCD_WRITERS = 8;

/** The longest time without an acknowledgement, from before `event` until the load is steady again. */
async function pauseOver(rig: Rig, event: () => Promise<unknown>): Promise<number> {
  await sleep(STEADY_MS);
  rig.load.takeLongestPauseMs();
  await event();
  await rig.progress();
  await sleep(STEADY_MS);
  await rig.progress();
  return rig.load.takeLongestPauseMs();
}

async function bringBack(rig: Rig, id: string): Promise<void> {
  await rig.start(id);
  await rig.untilCaughtUp(id);
}

/** With t = 1 the primary. Otherwise the t whose loss leaves only the group that is a whole cycle of views away. */
async function victimsIn(rig: Rig, t: number): Promise<string[]> {
  const { primary, view } = await rig.status();
  if (t === 1) return [primary!];
  const groups = listGroups(2 * t + 1);
  const { passives } = groups.at(((view! - 1) % groups.length) - 1)!;
  return passives.map((index) => rig.deployment.network.replicas[index]!);
}

function ourOutage(options: TargetOptions, t: number): Promise<number> {
  return Rig.run({ ...options, t, workload: appending() }, async (rig) => {
    await sleep(STEADY_MS);
    const victims = await victimsIn(rig, t);
    return pauseOver(rig, () => Promise.all(victims.map((id) => rig.kill(id))));
  });
}

function etcdOutage({ dir }: TargetOptions): Promise<number> {
  return inSandbox(dir, async (sandbox) => {
    const { servers, urls, leader } = await startEtcd(sandbox, serverNames('e', 1));
    const survivor = connectTo(urls[(leader + 1) % urls.length]!);
    const put = { key: Buffer.from('k'), value: randomBytes(VALUE_BYTES) };
    const acknowledgedAt: number[] = [];
    let killedAt = Infinity;
    const keepWriting = async (): Promise<void> => {
      for (let lastSentAt = 0; lastSentAt < killedAt + STEADY_MS;) {
        const sentAt = performance.now();
        const putting = survivor.kv.put(put).then(() => acknowledgedAt.push(performance.now()));
        await deadline(putting, ETCD_RETRY_MS, 'No answer').then(
          () => (lastSentAt = sentAt),
          () => undefined,
        );
      }
    };
    const writers = Promise.all(Array.from({ length: ETCD_WRITERS }, keepWriting));
    await sleep(STEADY_MS);
    await servers[leader]!.kill();
    killedAt = performance.now();
    await deadline(writers, 60_000, 'etcd did not resume');
    survivor.close();
    return acknowledgedAt.reduce(
      (longest, at, place) => Math.max(longest, at - (acknowledgedAt[place - 1] ?? at)),
      0,
    );
  });
}

export async function failover(options: TargetOptions & { readonly t: readonly number[] }): Promise<void> {
  for (const t of options.t) {
    const ours = (): Promise<number> => ourOutage(options, t);
    if (t > 1) {
      const outages = await repeated(options.repeats, ours);
      report(`The worst ${t} of ${2 * t + 1} killed`, outages, { unit: 'ms', atMost: WAIT_MS + 300 });
      continue;
    }
    requireEtcd();
    const outages = await inTurn(options.repeats, { ours, etcd: () => etcdOutage(options) });
    report('The primary killed', outages.ours, { unit: 'ms', atMost: WAIT_MS + 100 });
    report("etcd's leader killed", outages.etcd, { unit: 'ms' });
  }
}

export async function restart(options: TargetOptions): Promise<void> {
  await Rig.run({ ...options, workload: appending() }, async (rig) => {
    const restarting = (role: string) => async (): Promise<number> => {
      const { id } = (await rig.status()).replicas.find((replica) => replica.role === role)!;
      return pauseOver(rig, () => rig.kill(id, 'SIGTERM').then(() => bringBack(rig, id)));
    };
    await sleep(STEADY_MS);
    const { none, ...byRole } = await inTurn(options.repeats, {
      primary: restarting('primary'),
      follower: restarting('follower'),
      passive: restarting('passive'),
      none: () => pauseOver(rig, () => sleep(STEADY_MS)),
    });
    for (const [role, pauses] of Object.entries(byRole)) {
      report(`A restart of the ${role} replica`, pauses, { unit: 'ms', atMost: 100 });
    }
    report('The longest pause with no restart', none, { unit: 'ms' });
  });
}
