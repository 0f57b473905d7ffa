import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, ClusterStatus, Fault } from 'xpaxos';

type Observer = Pick<Client, 'status'>;

/** Asks until `probe` gives something truthy, and returns that. */
export async function until<T>(
  what: string,
  probe: () => T | false | undefined | Promise<T | false | undefined>,
  timeoutMs = 30_000,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  while (performance.now() < deadline) {
    const result = await probe();
    if (result) return result;
    await sleep(25);
  }
  throw new Error(`Waited ${timeoutMs / 1000} s for ${what}.`);
}

/** Waits until the cluster commits, and every replica is in its view and has all that is applied now. */
export async function allCaughtUp(client: Observer): Promise<ClusterStatus> {
  let target: number | undefined;
  return await until('every replica to catch up', async () => {
    const status = await client.status();
    if (!status.canCommit) return false;
    const applied = status.replicas.map((replica) => replica.applied ?? -1);
    target ??= Math.max(...applied);
    const takingPart = status.replicas.every(
      ({ role, view }) => role !== 'recovering' && view === status.view,
    );
    return takingPart && Math.min(...applied) >= target && status;
  });
}

/** Waits until `status` holds proof against a replica. */
export async function faultOf(client: Observer, id: string): Promise<Fault> {
  return await until(`status to name ${id}`, async () => {
    const { faults } = await client.status();
    return faults.find((fault) => fault.replica === id);
  });
}
