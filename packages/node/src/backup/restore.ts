import { mkdir, readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parseCluster, XPaxosError, type AnyMachine } from '@xpaxos/core';
import { checkChunks, seed, type LinkedCopy, type Task } from '@xpaxos/core/backup';
import { nativeCrypto } from '@xpaxos/crypto';
import { fileStorage } from '@xpaxos/storage-fs';
import { addressesFor, CLUSTER_FILE, keyFileOf, secured, writeCluster } from '../cluster-directory.ts';
import { newCluster, type NewCluster } from '../new-cluster.ts';
import { machineFor, summaryOf, withCopy } from './copies.ts';
import { failedTo, taskFor } from './jobs.ts';
import type { RestoreOptions, RestoreResult } from './types.ts';

/** A backup cannot know which generations came after it, but the clock has passed them all. */
function generationAfter(old: number, chosen: number | undefined, now: number): number {
  if (chosen === undefined) return Math.max(old + 1, now);
  if (Number.isSafeInteger(chosen) && chosen > old) return chosen;
  throw new XPaxosError(
    'BAD_CONFIG',
    `The generation must be a whole number above the copy's, which is ${old}, or fencing tokens would not rise.`,
  );
}

/** New in its id and its replicas, and the same in its clients and settings. */
async function successorOf(copy: LinkedCopy, options: RestoreOptions, now: number): Promise<NewCluster> {
  const { roster } = copy.verifier;
  const { id, replicas, clients, ...settings } = roster.cluster;
  const generation = generationAfter(roster.generation, options.generation, now);
  const { allowPlaintext } = options;
  const fresh = newCluster(addressesFor(options, roster.n), { ...settings, generation, allowPlaintext });
  const cluster = parseCluster({ ...fresh.cluster, clients }, nativeCrypto, 'The new cluster');
  const keys = new Map(cluster.replicas.map((replica) => [replica.id, fresh.keys.get(replica.id)!]));
  return secured({ cluster, keys }, options);
}

/** Says whether it had to be made. */
async function makeEmpty(directory: string): Promise<boolean> {
  const isNew = (await mkdir(directory, { recursive: true })) !== undefined;
  const found = (await readdir(directory)).find((name) => name !== 'lost+found');
  if (found === undefined) return isNew;
  throw new XPaxosError(
    'BAD_CONFIG',
    `${directory} holds ${JSON.stringify(found)}, and a restore never overwrites. Choose a new or empty directory.`,
  );
}

async function writeData(
  copy: LinkedCopy,
  { cluster, keys }: NewCluster,
  options: RestoreOptions & Task & { readonly machine: AnyMachine },
): Promise<RestoreResult['records']> {
  const replicas = cluster.replicas.map(({ id }) => ({
    signer: nativeCrypto.signer(keys.get(id)!.secretKey),
    storage: fileStorage(join(options.to, id)),
  }));
  try {
    return (await seed(copy, { ...options, cluster, replicas })).records ?? null;
  } catch (error) {
    // The storage's own advice is for a replica.
    if (error instanceof XPaxosError && error.code === 'STORAGE_FAILED' && error.cause)
      throw error.cause as Error;
    throw error;
  } finally {
    await Promise.all(replicas.map(({ storage }) => storage.close()));
  }
}

async function restoreCopy(copy: LinkedCopy, options: RestoreOptions, task: Task): Promise<RestoreResult> {
  const { to } = options;
  const machine = machineFor(copy, options.machine);
  if (!machine) {
    const problem = `${copy.name} holds the machine ${JSON.stringify(copy.machine)}. Give its code as --machine.`;
    throw new XPaxosError('BAD_CONFIG', problem);
  }
  const successor = await successorOf(copy, options, task.clock.now());
  const replicas = successor.cluster.replicas.map(({ id, address }) => {
    return { id, address, key: join(to, keyFileOf(id)), data: join(to, id) };
  });
  const isNew = await makeEmpty(to);
  const made: string[] = [];
  try {
    for (const { data } of replicas) await mkdir(data, 0o700).then(() => made.push(data));
    await checkChunks(copy, task);
    const records = await writeData(copy, successor, { ...options, ...task, machine });
    // Last, so that a restore that was cut off leaves nothing that could be started.
    await writeCluster(to, successor);
    const { generation = 1 } = successor.cluster;
    return { from: summaryOf(copy), cluster: join(to, CLUSTER_FILE), generation, replicas, records };
  } catch (error) {
    for (const data of made) await rm(data, { recursive: true });
    if (isNew) await rmdir(to).catch(() => undefined);
    throw error;
  }
}

/** Makes a new cluster from a backup, offline: its cluster file, and a key and a data directory for each replica. */
export async function restore(options: RestoreOptions): Promise<RestoreResult> {
  const layout = ['replicas', 'basePort', 'hosts', 'tls', 'allowPlaintext'] as const;
  const task = taskFor(
    options,
    ['from', 'to'],
    ['cluster', 'machine', 'generation', 'acceptNewResults', ...layout],
  );
  return await withCopy(options, (copy) =>
    restoreCopy(copy, options, task).catch(failedTo('write', options.to)),
  );
}
