import { newKey, parseCluster, type Cluster, type ClusterFile, type KeyFile } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';

/** Every field of a cluster file that does not say who is in it. */
export type ClusterSettings = Omit<ClusterFile, 'version' | 'id' | 'replicas' | 'clients'>;

export interface ExtraClient {
  readonly id: string;
  readonly role: string;
}

export interface NewCluster {
  /** With its defaults written out, so that a later release with other defaults still agrees with its peers. */
  readonly cluster: Cluster;
  /** By id: `r0`, `r1` and so on, then `client`, `admin` and the extra clients. */
  readonly keys: ReadonlyMap<string, KeyFile>;
}

/** A cluster with a replica at each address, and fresh keys. */
export function newCluster(
  addresses: readonly string[],
  settings: ClusterSettings = {},
  extraClients: readonly ExtraClient[] = [],
): NewCluster {
  const keys = new Map<string, KeyFile>();
  const keyFor = (id: string): string => {
    const { key, publicKey } = newKey(nativeCrypto);
    keys.set(id, key);
    return publicKey;
  };
  const file: ClusterFile = {
    ...settings,
    version: 1,
    id: nativeCrypto.random(16),
    replicas: addresses.map((address, index) => ({
      id: `r${index}`,
      address,
      publicKey: keyFor(`r${index}`),
    })),
    clients: [{ id: 'client', role: 'client' }, { id: 'admin', role: 'admin' }, ...extraClients].map(
      ({ id, role }) => ({ id, role, publicKey: keyFor(id) }),
    ),
  };
  return { cluster: parseCluster(file, nativeCrypto, 'The new cluster'), keys };
}
