import { MachineHandle, startClient, startReplica, systemClock } from '@xpaxos/core';
import type { AnyMachine, Client, Cluster, Key } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { keepHeapHeadroom } from '@xpaxos/node/heap-headroom';
import { newCluster } from '@xpaxos/node/new-cluster';
import { fileStorage } from '@xpaxos/storage-fs';
import { webSocketTransport } from '@xpaxos/transport-ws';
import { baseline, type BaselineName } from './stacks.ts';

/** All that one process needs to join a cluster of a baseline. */
export interface Member {
  readonly protocol: BaselineName;
  readonly cluster: Cluster;
  readonly key: Key;
  readonly secret: string;
}

const log = (message: string): void => console.error(message);
const logger = { info: log, warn: log, error: log };

/** With fresh keys and XPaxos's default settings. The ids are `r0`, `r1` and so on, and `client`. */
export function newMembers(protocol: BaselineName, addresses: readonly string[]): (id: string) => Member {
  // XPaxos's own cluster files have an odd number of replicas.
  const made = newCluster(addresses.length % 2 === 1 ? addresses : [...addresses, '127.0.0.1:1']);
  const cluster = { ...made.cluster, replicas: made.cluster.replicas.slice(0, addresses.length) };
  const secret = nativeCrypto.random(32);
  return (id) => ({ protocol, cluster, key: { ...made.keys.get(id)!, version: 1 }, secret });
}

function adapters({ cluster, key }: Member): Parameters<typeof startClient>[0] {
  return {
    cluster,
    key,
    transport: webSocketTransport(),
    clock: systemClock(setImmediate),
    crypto: nativeCrypto,
  };
}

export function connect<Machine extends AnyMachine>(member: Member): Promise<Client<Machine>> {
  return startClient(adapters(member), MachineHandle<Machine>, baseline(member.protocol, member.secret));
}

/** Makes this process a replica, set up as `xpaxos serve` does it. Throws if the replica stops. */
export async function serve(member: Member, machine: AnyMachine, data: string): Promise<void> {
  keepHeapHeadroom();
  const options = { ...adapters(member), machine, storage: fileStorage(data), logger };
  const replica = await startReplica(options, MachineHandle, baseline(member.protocol, member.secret));
  log(`${replica.id} is serving ${machine.name} with ${member.protocol}.`);
  const reason = await replica.closed;
  if (reason) throw reason;
}
