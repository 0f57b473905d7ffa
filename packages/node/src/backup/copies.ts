import { open, stat } from 'node:fs/promises';
import { logMachine, XPaxosError, type AnyMachine, type Cluster } from '@xpaxos/core';
import { memoryScratch, openBackup, openData, Replay, type LinkedCopy, type Task } from '@xpaxos/core/backup';
import { nativeCrypto } from '@xpaxos/crypto';
import { readOnlyStorage } from '@xpaxos/storage-fs';
import { loadCluster } from '../config-files.ts';
import { failedTo } from './jobs.ts';
import type { CopyOptions, CopySummary } from './types.ts';

type Use<T> = (copy: LinkedCopy) => T | Promise<T>;

async function withBackup<T>(path: string, cluster: Cluster | undefined, use: Use<T>): Promise<T> {
  const file = await open(path, 'r').catch(failedTo('read', path));
  const read = async (offset: number, length: number): Promise<Uint8Array> => {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let filled = 0; filled < length;) {
      const reading = file.read(bytes, filled, length - filled, offset + filled);
      const { bytesRead } = await reading.catch(failedTo('read', path));
      if (bytesRead === 0) throw new XPaxosError('DATA_CORRUPT', `${path} was cut short while it was read.`);
      filled += bytesRead;
    }
    return new Uint8Array(bytes.buffer, 0, length);
  };
  try {
    const { size } = await file.stat();
    return await use(await openBackup({ name: path, size, read }, cluster, nativeCrypto));
  } finally {
    await file.close();
  }
}

async function withData<T>(path: string, cluster: Cluster | undefined, use: Use<T>): Promise<T> {
  if (!cluster) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `${path} is a directory, which holds no cluster file. Give that as --cluster.`,
    );
  }
  const storage = readOnlyStorage(path);
  try {
    return await use(await openData(storage, cluster, nativeCrypto));
  } finally {
    await storage.close();
  }
}

/** Opens a backup or a data directory, for reading only. */
export async function withCopy<T>(options: Pick<CopyOptions, 'from' | 'cluster'>, use: Use<T>): Promise<T> {
  const { from } = options;
  const cluster = options.cluster === undefined ? undefined : loadCluster(options.cluster, nativeCrypto);
  const found = await stat(from).catch(failedTo('read', from));
  if (found.isDirectory()) return withData(from, cluster, use);
  if (found.isFile()) return withBackup(from, cluster, use);
  throw new XPaxosError(
    'BAD_CONFIG',
    `${from} is neither a file nor a directory. Save the backup in a file first.`,
  );
}

export function machineFor(copy: LinkedCopy, given: AnyMachine | undefined): AnyMachine | undefined {
  return given ?? (copy.machine === logMachine.name ? logMachine : undefined);
}

/** One that writes nothing. Undefined without the machine. */
export function replayOf(copy: LinkedCopy, given: AnyMachine | undefined, task: Task): Replay | undefined {
  const machine = machineFor(copy, given);
  return machine && new Replay(copy, { ...task, machine, scratch: memoryScratch(task.clock) });
}

export function summaryOf({
  name,
  verifier,
  replica,
  machine,
  end,
  final,
  checkpoint,
}: LinkedCopy): CopySummary {
  const { cluster, generation } = verifier.roster;
  return {
    path: name,
    cluster: cluster.id,
    generation,
    replica: replica ?? null,
    machine,
    ...end,
    final,
    checkpoint: checkpoint?.manifest.position ?? null,
  };
}
