import { parseCluster, type Cluster, type ClusterFile, type KeyFile } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';

/** Every field of a cluster file that does not say who is in it. */
export type ClusterSettings = Omit<ClusterFile, 'version' | 'id' | 'replicas' | 'clients'>;

export interface NewCluster {
  /** With its defaults written out, so that a later release with other defaults still agrees with its peers. */
  readonly cluster: Cluster;
  /** By id: `r0`, `r1` and so on, then `client` and `admin`. */
  readonly keys: ReadonlyMap<string, KeyFile>;
}

/** A cluster with a replica at each address, and fresh keys. */
export function newCluster(addresses: readonly string[], settings: ClusterSettings = {}): NewCluster {
  const keys = new Map<string, KeyFile>();
  const newKey = (id: string): string => {
    const secretKey = nativeCrypto.random(32);
    keys.set(id, { version: 1, secretKey });
    return nativeCrypto.signer(secretKey).publicKey;
  };
  const file: ClusterFile = {
    ...settings,
    version: 1,
    id: nativeCrypto.random(16),
    replicas: addresses.map((address, index) => ({
      id: `r${index}`,
      address,
      publicKey: newKey(`r${index}`),
    })),
    clients: ['client', 'admin'].map((role) => ({ id: role, role, publicKey: newKey(role) })),
  };
  return { cluster: parseCluster(file, nativeCrypto, 'The new cluster'), keys };
}
