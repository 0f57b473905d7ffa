import { mkdir, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseCluster, XPaxosError, type AnyMachine } from '@xpaxos/core';
import { checkChunks, seed, type LinkedCopy, type Task } from '@xpaxos/core/backup';
import { nativeCrypto } from '@xpaxos/crypto';
import { fileStorage } from '@xpaxos/storage-fs';
import { addressesFor, CLUSTER_FILE, keyFileOf, secured, writeCluster } from '../cluster-directory.ts';
import { newCluster, type NewCluster } from '../new-cluster.ts';
import { machineFor, summaryOf, withCopy } from './copies.ts';
import { failedTo, sayNothingWritten, taskFor } from './jobs.ts';
import type { RestoreOptions, RestoreResult } from './types.ts';

/** Lies in the directory while data is written, so that the remains of a killed restore can be told from a cluster's data. */
const UNFINISHED = '.unfinished-restore';

/** A backup cannot know which generations came after it, but the clock has passed them all. */
function generationAfter(old: number, chosen: number | undefined, now: number): number {
  if (chosen === undefined) return Math.max(old + 1, now);
  if (Number.isSafeInteger(chosen) && chosen > old) return chosen;
  throw new XPaxosError(
    'BAD_CONFIG',
    `The generation must be a whole number above the copy's, which is ${old}, or fencing tokens would not rise.`,
  );
}

/** New in its id and its replicas' keys. The voters' ids and addresses stay, as far as the options let them. */
async function successorOf(copy: LinkedCopy, options: RestoreOptions, now: number): Promise<NewCluster> {
  const { roster } = copy.verifier;
  const { id, replicas, clients, ...settings } = roster.cluster;
  const generation = generationAfter(roster.generation, options.generation, now);
  const { allowPlaintext, hosts, basePort } = options;
  const laidOut = addressesFor(options, roster.n);
  const voters = laidOut.length === roster.n ? replicas.slice(0, roster.n) : undefined;
  const staysPut = voters && hosts === undefined && basePort === undefined;
  const addresses = staysPut ? voters.map(({ address }) => address) : laidOut;
  const fresh = newCluster(addresses, { ...settings, generation, allowPlaintext });
  const named = fresh.cluster.replicas.map((replica, at) => ({
    ...replica,
    id: (voters?.[at] ?? replica).id,
  }));
  const cluster = parseCluster(
    { ...fresh.cluster, replicas: named, clients },
    nativeCrypto,
    'The new cluster',
  );
  const keys = new Map(
    fresh.cluster.replicas.map((replica, at) => [named[at]!.id, fresh.keys.get(replica.id)!]),
  );
  return secured({ cluster, keys }, options);
}

/** Says whether it had to be made. */
async function makeEmpty(directory: string): Promise<boolean> {
  const isNew = (await mkdir(directory, { recursive: true })) !== undefined;
  const names = await readdir(directory);
  const found = names.find((name) => name !== 'lost+found');
  if (found === undefined) return isNew;
  throw new XPaxosError(
    'BAD_CONFIG',
    names.includes(UNFINISHED)
      ? `${directory} holds an unfinished restore, which cannot be started. Unless that is still running, delete what it wrote there, ${UNFINISHED} included, and restore again.`
      : `${directory} holds ${JSON.stringify(found)}, and a restore never overwrites. Choose a new or empty directory.`,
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
  const mark = join(to, UNFINISHED);
  try {
    await writeFile(mark, '', { flag: 'wx' }).then(() => made.push(mark));
    for (const { data } of replicas) await mkdir(data, 0o700).then(() => made.push(data));
    await checkChunks(copy, task);
    const records = await writeData(copy, successor, { ...options, ...task, machine });
    await rm(mark);
    // Last, so that a restore that was cut off leaves nothing that could be started.
    await writeCluster(to, successor);
    const { generation = 1 } = successor.cluster;
    return { from: summaryOf(copy), cluster: join(to, CLUSTER_FILE), generation, replicas, records };
  } catch (error) {
    for (const path of made.toReversed()) await rm(path, { recursive: true, force: true });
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
  ).catch(sayNothingWritten('restore'));
}
