import { badConfig, parseCluster, parseKey } from '@xpaxos/core';
import type { Cluster, ClusterFile, Crypto, Key, KeyFile } from '@xpaxos/core';

function load<Parsed>(
  option: 'cluster' | 'key',
  given: unknown,
  parse: (input: unknown, source: string) => Parsed,
): Parsed {
  const source = `The "${option}" option`;
  const remedy = `Give the parsed ${option} file, as from \`await (await fetch(url)).json()\``;
  if (given === undefined) throw badConfig(source, `it is missing. ${remedy}`);
  if (typeof given === 'string' || given instanceof URL) {
    throw badConfig(source, `it is a path or text, and a browser reads no files. ${remedy}`);
  }
  return parse(given, source);
}

export function loadCluster(cluster: ClusterFile, crypto: Crypto): Cluster {
  return load('cluster', cluster, (input, source) => parseCluster(input, crypto, source));
}

export function loadKey(key: KeyFile): Key {
  return load('key', key, parseKey);
}
