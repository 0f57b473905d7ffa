import { MAX_REPLICAS, newKey, XPaxosError } from '@xpaxos/core';
import type { ClusterFile, KeyFile, NewReplica, Storage, Transport } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { newCluster, type ClusterSettings } from '@xpaxos/node/new-cluster';
import { memoryDisk } from './disk.ts';
import { memoryNetwork } from './network.ts';

export interface MemoryClusterOptions extends ClusterSettings {
  /** 3 by default. */
  readonly replicas?: number | undefined;
}

interface MemberOptions {
  readonly cluster: ClusterFile;
  readonly key: KeyFile;
  readonly transport: Transport;
}

/** It runs nothing itself, so only the handles need closing. */
export interface MemoryCluster {
  /** The file of the founding. */
  readonly cluster: ClusterFile;
  /** The founders: `r0`, `r1` and so on. */
  readonly ids: readonly string[];
  /** Options for opening one handle on this replica's data. A new replica needs a `cluster` that lists it. */
  replica(id: string, cluster?: ClusterFile): MemberOptions & { readonly storage: Storage };
  /** Options for connecting one handle as `client` (the default), as `admin` or with a replica's key. */
  client(id?: string, cluster?: ClusterFile): MemberOptions;
  /** Makes a key and an empty disk, and gives what `members.add` and `members.replace` take. */
  newReplica(id: string): NewReplica;
  /** Ends a replica's links to peers and clients, and lets it have none until `mend`. */
  cut(id: string): void;
  mend(id: string): void;
  /** Erases the data of a replica that is closed. */
  wipe(id: string): void;
}

function lookUp<Value>(what: string, known: ReadonlyMap<string, Value>, id: string): Value {
  const value = known.get(id);
  if (value !== undefined) return value;
  const ids = [...known.keys()].join(', ');
  throw new XPaxosError('BAD_CONFIG', `The cluster has no ${what} ${JSON.stringify(id)}. Use one of ${ids}.`);
}

/** No host has such a name, so a handle that is opened without its transport reaches nobody. */
function addressOf(id: string): string {
  return `${id}.invalid:1`;
}

/** A cluster with fresh keys, whose replicas and clients run in this process without sockets or files. */
export function memoryCluster({ replicas = 3, ...settings }: MemoryClusterOptions = {}): MemoryCluster {
  if (!Number.isInteger(replicas) || replicas < 1 || replicas > MAX_REPLICAS) {
    throw new XPaxosError('BAD_CONFIG', `"replicas" must be an odd number from 1 to ${MAX_REPLICAS}.`);
  }
  const addresses = Array.from({ length: replicas }, (_, index) => addressOf(`r${index}`));
  const founding = newCluster(addresses, settings);
  const keys = new Map(founding.keys);
  const network = memoryNetwork();
  const members = new Map(founding.cluster.replicas.map(({ id }) => [id, { id, disk: memoryDisk(id) }]));
  const client = (id = 'client', cluster: ClusterFile = founding.cluster): MemberOptions => ({
    cluster,
    key: lookUp('key', keys, id),
    transport: network.transport(),
  });
  return {
    cluster: founding.cluster,
    ids: [...members.keys()],
    replica: (id, cluster) => ({
      storage: lookUp('replica', members, id).disk.storage(),
      ...client(id, cluster),
    }),
    client,
    newReplica(id) {
      if (keys.has(id)) throw new XPaxosError('BAD_CONFIG', `The id ${id} is taken. Choose another.`);
      const { key, publicKey } = newKey(nativeCrypto);
      keys.set(id, key);
      members.set(id, { id, disk: memoryDisk(id) });
      return { id, address: addressOf(id), publicKey };
    },
    cut: (id) => network.cut(lookUp('replica', members, id).id),
    mend: (id) => network.mend(lookUp('replica', members, id).id),
    wipe: (id) => lookUp('replica', members, id).disk.wipe(),
  };
}
