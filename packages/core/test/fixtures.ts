import { nativeCrypto as crypto } from '../../crypto/src/index.ts';
import { DEFAULT_SETTINGS, type Settings } from '../src/config/cluster.ts';
import { Roster } from '../src/config/roster.ts';
import { Verifier } from '../src/wire/verifier.ts';

export { crypto };

const keyOf = (name: string) => crypto.signer(crypto.hash(name));

/** A cluster with fixed keys and two clients. */
export function clusterOf(n: number, settings: Partial<Settings> = {}) {
  const replicaKeys = Array.from({ length: n }, (_, index) => keyOf(`r${index}`));
  const clientKeys = [keyOf('a'), keyOf('b')] as const;
  const replicas = replicaKeys.map(({ publicKey }, index) => ({
    id: `r${index}`,
    address: `r${index}:1`,
    publicKey,
  }));
  const clients = clientKeys.map(({ publicKey }, index) => ({
    id: `c${index}`,
    role: 'client' as const,
    publicKey,
  }));
  const cluster = {
    version: 1 as const,
    id: 'c'.repeat(32),
    replicas,
    clients,
    ...DEFAULT_SETTINGS,
    ...settings,
  };
  const roster = new Roster(cluster, crypto);
  return { roster, verifier: new Verifier(roster, crypto), replicaKeys, clientKeys };
}
