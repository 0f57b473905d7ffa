import { closeSync, fsyncSync, mkdirSync, openSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { MAX_REPLICAS, messageOf, XPaxosError, type ClusterFile, type KeyFile } from '@xpaxos/core';
import { syncDirectory } from '@xpaxos/storage-fs';
import { isLoopback } from '@xpaxos/transport-ws';
import { withCertificates } from './certificates.ts';
import type { NewCluster } from './new-cluster.ts';

export const BASE_PORT = 7101;
export const CLUSTER_FILE = 'cluster.json';

/** Where the replicas of a new cluster are. */
export interface Layout {
  readonly replicas?: number | undefined;
  /** The first of consecutive ports on 127.0.0.1: 7101 by default. */
  readonly basePort?: number | undefined;
  /** `host:port` for each replica, in place of the two above. */
  readonly hosts?: readonly string[] | undefined;
  /** Makes certificates even if every host is loopback. */
  readonly tls?: boolean | undefined;
  /** Makes none, and lets unencrypted links leave loopback. */
  readonly allowPlaintext?: boolean | undefined;
}

interface NewFile {
  readonly name: string;
  readonly content: ClusterFile | KeyFile;
  readonly mode: number;
}

export function keyFileOf(id: string): string {
  return `${id}.key`;
}

export function addressesFor(
  { replicas, basePort = BASE_PORT, hosts }: Layout,
  usualReplicas: number,
): readonly string[] {
  const length = replicas ?? hosts?.length ?? usualReplicas;
  if (!Number.isInteger(length) || length < 1 || (!hosts && length > MAX_REPLICAS))
    throw new XPaxosError('BAD_CONFIG', `"replicas" must be an odd number from 1 to ${MAX_REPLICAS}.`);
  if (!hosts) return Array.from({ length }, (_, index) => `127.0.0.1:${basePort + index}`);
  if (length === hosts.length) return hosts;
  throw new XPaxosError(
    'BAD_CONFIG',
    `--replicas is ${length}, but --hosts lists ${hosts.length}. Make them agree, or leave out --replicas.`,
  );
}

/** Adds certificates unless the layout does without. */
export async function secured(plain: NewCluster, { tls, allowPlaintext }: Layout): Promise<NewCluster> {
  const isLocal = plain.cluster.replicas.every(({ address }) => isLoopback(address));
  return tls === true || !(allowPlaintext === true || isLocal) ? withCertificates(plain) : plain;
}

/** Never overwrites. The path joins `created` as soon as there is something to clean up. */
export function createJsonFile(
  path: string,
  { content, mode }: Omit<NewFile, 'name'>,
  created: string[],
): void {
  const file = openSync(path, 'wx', mode);
  created.push(path);
  try {
    writeFileSync(file, `${JSON.stringify(content, null, 2)}\n`);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

function removeFolders(innermost: string, outermost: string): void {
  rmdirSync(innermost);
  if (innermost !== outermost) removeFolders(dirname(innermost), outermost);
}

function writeAllOrNone(directory: string, files: readonly NewFile[]): void {
  const created: string[] = [];
  let firstNewFolder: string | undefined;
  try {
    firstNewFolder = mkdirSync(resolve(directory), { recursive: true });
    for (const file of files) createJsonFile(join(directory, file.name), file, created);
  } catch (error) {
    for (const path of created) rmSync(path);
    if (firstNewFolder !== undefined) removeFolders(resolve(directory), firstNewFolder);
    const { code, syscall, path } = error as NodeJS.ErrnoException;
    throw new XPaxosError(
      'BAD_CONFIG',
      code === 'EEXIST' && syscall === 'open'
        ? `${path!} already exists, and init never overwrites. Choose another directory.`
        : `Cannot write to ${directory} (${messageOf(error)}). Choose a directory that you can write to.`,
    );
  }
}

/** Writes the key files and then the cluster file, durably, and gives their names. */
export async function writeCluster(directory: string, { cluster, keys }: NewCluster): Promise<string[]> {
  const keyFiles = [...keys].map(([id, content]) => ({ name: keyFileOf(id), content, mode: 0o600 }));
  const files = [...keyFiles, { name: CLUSTER_FILE, content: cluster, mode: 0o644 }];
  writeAllOrNone(directory, files);
  await syncDirectory(directory);
  return files.map(({ name }) => name);
}
