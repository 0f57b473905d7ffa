import { closeSync, fsyncSync, mkdirSync, openSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, XPaxosError, type ClusterFile, type KeyFile } from '@xpaxos/core';
import { isLoopback } from '@xpaxos/transport-ws';
import { newCluster, type ExtraClient } from '../new-cluster.ts';
import { withCertificates } from './certificates.ts';

export interface InitOptions {
  readonly replicas?: number;
  readonly basePort: number;
  readonly hosts?: readonly string[];
  readonly client?: readonly ExtraClient[];
  readonly tls?: boolean;
  readonly json?: boolean;
  readonly allowPlaintext?: boolean;
}

interface NewFile {
  readonly name: string;
  readonly content: ClusterFile | KeyFile;
  readonly mode: number;
}

function addressesFor({ replicas, basePort, hosts }: InitOptions): readonly string[] {
  if (!hosts) return Array.from({ length: replicas ?? 3 }, (_, index) => `127.0.0.1:${basePort + index}`);
  if (replicas === undefined || replicas === hosts.length) return hosts;
  throw new XPaxosError(
    'BAD_CONFIG',
    `--replicas is ${replicas}, but --hosts lists ${hosts.length}. Make them agree, or leave out --replicas.`,
  );
}

async function plan(
  addresses: readonly string[],
  { client, tls, allowPlaintext }: InitOptions,
): Promise<NewFile[]> {
  const plain = newCluster(addresses, { allowPlaintext }, client);
  const isEncrypted = tls ?? !(allowPlaintext ?? addresses.every(isLoopback));
  const { cluster, keys } = isEncrypted ? await withCertificates(plain) : plain;
  const keyFiles = [...keys].map(([id, content]) => ({ name: `${id}.key`, content, mode: 0o600 }));
  return [...keyFiles, { name: 'cluster.json', content: cluster, mode: 0o644 }];
}

function create(path: string, { content, mode }: NewFile, created: string[]): void {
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
    for (const file of files) create(join(directory, file.name), file, created);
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

function shellWord(text: string): string {
  return /^[\w./@:+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

function written(directory: string, addresses: readonly string[], files: readonly NewFile[]): object {
  const keyFiles = files.filter(({ name }) => name.endsWith('.key'));
  return {
    cluster: join(directory, 'cluster.json'),
    keys: Object.fromEntries(keyFiles.map(({ name }) => [basename(name, '.key'), join(directory, name)])),
    replicas: addresses.map((address, index) => ({ id: `r${index}`, address })),
  };
}

export async function init(directory: string, options: InitOptions): Promise<void> {
  const addresses = addressesFor(options);
  const files = await plan(addresses, options);
  writeAllOrNone(directory, files);
  if (options.json) {
    console.log(JSON.stringify(written(directory, addresses, files)));
    return;
  }

  const path = (name: string): string => shellWord(join(directory, name));
  const as = (id: string): string => `--cluster ${path('cluster.json')} --key ${path(`${id}.key`)}`;
  console.log(`Wrote ${files.map((file) => file.name).join(', ')} in ${directory}. Keep the keys secret.`);
  console.log('\nStart every replica, each in its own terminal or on its own host:');
  for (const index of addresses.keys()) {
    console.log(`  xpaxos serve ${as(`r${index}`)} --data ${path(`r${index}`)} --machine counter`);
  }
  console.log(`\nThen call the cluster:\n  xpaxos call ${as('client')} add 5`);
}
