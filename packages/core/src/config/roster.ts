import type { Caller } from '../machine/define-machine.ts';
import type { Crypto, Hash, PublicKey } from '../ports.ts';
import { FIRST_VIEW, listGroups, type Group, type ReplicaIndex } from '../protocol/groups.ts';
import type { Cluster } from './cluster.ts';

export interface Layout {
  readonly t: number;
  readonly groups: readonly Group[];
}

function xpaxosLayout(n: number): Layout {
  return { t: (n - 1) / 2, groups: listGroups(n) };
}

/** Who is in a cluster, and who is active in each view. */
export class Roster {
  readonly cluster: Cluster;
  readonly n: number;
  readonly t: number;
  /** Membership never changes yet; every statement names its epoch so that it can. */
  readonly epoch: number = 0;
  /** Only a restore from a backup would raise it. */
  readonly generation: number = 1;
  readonly everyone: readonly ReplicaIndex[];
  readonly groups: readonly Group[];
  /** Covers all that replicas must agree on. Addresses, certificates and timing may differ or change. */
  readonly fingerprint: Hash;
  private readonly callers = new Map<PublicKey, Caller>();

  constructor(
    cluster: Cluster,
    crypto: Crypto,
    { t, groups }: Layout = xpaxosLayout(cluster.replicas.length),
  ) {
    this.cluster = cluster;
    this.n = cluster.replicas.length;
    this.t = t;
    this.everyone = cluster.replicas.map((_, index) => index);
    this.groups = groups;
    const replicas = cluster.replicas.map((replica) => ({ ...replica, role: 'replica' as const }));
    const clients = cluster.clients.toSorted((a, b) => (a.publicKey < b.publicKey ? -1 : 1));
    for (const { id, role, publicKey } of [...replicas, ...clients]) {
      this.callers.set(publicKey, Object.freeze({ id, role }));
    }
    const agreed = [
      cluster.id,
      cluster.windowBytes,
      cluster.maxOperationBytes,
      cluster.checkpointBytes,
      cluster.idWindow,
      cluster.retain.bytes,
      cluster.retain.ms,
      cluster.replicaCommands,
      [...this.callers],
    ];
    this.fingerprint = crypto.hash(`xpaxos/1 cluster ${JSON.stringify(agreed)}`);
  }

  group(view: number): Group {
    return this.groups[(view - FIRST_VIEW) % this.groups.length]!;
  }

  isMember(replica: ReplicaIndex, view: number): boolean {
    return this.group(view).members.includes(replica);
  }

  callerOf(key: PublicKey): Caller | undefined {
    return this.callers.get(key);
  }

  nameOf(replica: ReplicaIndex): string {
    return this.cluster.replicas[replica]!.id;
  }

  /** The highest of `claims` that some correct replica vouches for, or 0. */
  vouchedFor(claims: readonly number[]): number {
    return claims.toSorted((a, b) => b - a)[this.t] ?? 0;
  }
}
