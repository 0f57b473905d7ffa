import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { connect, openReplica } from 'xpaxos';
import { counter } from '@xpaxos/examples';
import { LocalCluster } from '../../examples/src/harness/local-cluster.ts';

export { allCaughtUp, faultOf, until } from '../../examples/src/harness/conditions.ts';
export { CountingLoad } from '../../examples/src/harness/counting-load.ts';
export { freePorts } from '../../examples/src/harness/ports.ts';
export { CLI } from '../../examples/src/harness/processes.ts';

export const PATIENT = { timeoutMs: 30_000 };

/** A checkpoint after about every sixth entry. */
export const OFTEN = { checkpointBytes: 16 * 1024 };

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** A cluster's files, with nothing running yet. */
export async function newCluster(replicas) {
  const cluster = new LocalCluster(replicas);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.error(cluster.logs());
    await cluster[Symbol.asyncDispose]();
  });
  await cluster.init();
  return cluster;
}

function closedAfterTest(handle) {
  onTestFinished(() => handle.close());
  return handle;
}

export async function clientOf(cluster, options = {}) {
  return closedAfterTest(await connect({ ...cluster.as('client'), ...options }));
}

/** Runs a replica inside the test's own process. */
export async function embed(cluster, id, options = {}) {
  const defaults = { ...cluster.as(id), data: cluster.data(id), machine: counter };
  return closedAfterTest(await openReplica({ ...defaults, ...options }));
}

export async function runningCluster(replicas, machine = 'counter', settings = {}) {
  const cluster = await newCluster(replicas);
  cluster.configure(settings);
  await cluster.start(cluster.ids, machine);
  const client = await clientOf(cluster);
  await client.ready(PATIENT);
  return { cluster, client };
}

export const withRole = (status, role) => status.replicas.find((replica) => replica.role === role).id;

/** The path of each file in a directory, at any depth. */
export function filesIn(directory) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true });
  return entries.flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : [])).sort();
}

export const checksumsIn = (directory) => filesIn(directory).map((path) => [path, crc32(readFileSync(path))]);

/** The most that the replica's process has had resident. */
export function memoryMiB(cluster, id) {
  return (
    Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${cluster.replica(id).pid}/status`, 'utf8'))[1]) / 1024
  );
}
