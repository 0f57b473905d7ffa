import { RemoteClient, type RemoteOptions } from '../client/remote-client.ts';
import type { Cluster } from '../config/cluster.ts';
import { rosterOf } from '../config/history.ts';
import type { Crypto, PublicKey } from '../ports.ts';
import { DurableState } from '../protocol/durable-state.ts';
import { ReplicaRuntime, type RuntimeOptions } from '../runtime/replica-runtime.ts';
import { Verifier } from '../wire/verifier.ts';

/** The parts that differ between XPaxos and the protocols that it is compared with. */
export interface Stack {
  /** For the holder of `key`. Its roster and crypto serve everything but the transport. */
  verifier(cluster: Cluster, crypto: Crypto, key: PublicKey): Verifier;
  emptyState(crypto: Crypto): DurableState;
  replica(options: RuntimeOptions): ReplicaRuntime;
  client(options: RemoteOptions): RemoteClient;
}

export const XPAXOS: Stack = {
  verifier: (cluster, crypto) => new Verifier(rosterOf(cluster, crypto), crypto),
  emptyState: () => new DurableState(),
  replica: (options) => new ReplicaRuntime(options),
  client: (options) => new RemoteClient(options),
};
