import { bytesToHex } from '@noble/hashes/utils.js';
import type { Caller } from '../machine/define-machine.ts';
import type { Crypto, Hash, PublicKey } from '../ports.ts';
import { FIRST_VIEW, listGroups, type Group, type ReplicaIndex } from '../protocol/groups.ts';
import type { Point, Statement } from '../wire/statement.ts';
import type { Succession } from '../wire/succession.ts';
import type { Cluster, Members } from './cluster.ts';

export interface Layout {
  readonly t: number;
  readonly groups: readonly Group[];
}

/** How an epoch after the first came about. */
interface Origin {
  readonly previous: Roster;
  readonly succession: Succession;
}

const layouts = new Map<number, Layout>();

function xpaxosLayout(n: number): Layout {
  if (!layouts.has(n)) layouts.set(n, { t: (n - 1) / 2, groups: listGroups(n) });
  return layouts.get(n)!;
}

function callersOf({ replicas, clients }: Members): Map<PublicKey, Caller> {
  const members = [
    ...replicas.map((replica) => ({ ...replica, role: 'replica' as const })),
    ...clients.toSorted((a, b) => (a.publicKey < b.publicKey ? -1 : 1)),
  ];
  return new Map(members.map(({ id, role, publicKey }) => [publicKey, Object.freeze({ id, role })]));
}

function fingerprintOf(cluster: Cluster, crypto: Crypto): Hash {
  const agreed = [
    cluster.id,
    cluster.windowBytes,
    cluster.maxOperationBytes,
    cluster.checkpointBytes,
    cluster.idWindow,
    cluster.retain.bytes,
    cluster.retain.ms,
    cluster.replicaCommands,
    cluster.generation ?? 1,
    [...callersOf(cluster)],
  ];
  return crypto.hash(`xpaxos/1 cluster ${JSON.stringify(agreed)}`);
}

/** Who is in a cluster during one epoch, and who is active in each of its views. */
export class Roster {
  /** Without its history. */
  readonly cluster: Cluster;
  readonly epoch: number;
  readonly origin: Origin | undefined;
  /** The number of voters. */
  readonly n: number;
  readonly t: number;
  /** Only a restore from a backup raises it. */
  readonly generation: number;
  /** The voters. */
  readonly everyone: readonly ReplicaIndex[];
  /** The voters, and then the replicas that stand by. */
  readonly peers: readonly ReplicaIndex[];
  readonly groups: readonly Group[];
  /** Covers all that replicas had to agree on at the founding. Addresses, certificates and timing may differ. */
  readonly fingerprint: Hash;
  /** After the first epoch: the ids of the directories that founded the cluster. */
  readonly founders: readonly string[] | undefined;
  /** Made when needed, which for a past epoch is seldom. */
  private callers: Map<PublicKey, Caller> | undefined;

  constructor(cluster: Cluster, crypto: Crypto, layout?: Layout, origin?: Origin) {
    this.cluster = cluster;
    this.origin = origin;
    this.epoch = origin ? origin.previous.epoch + 1 : 0;
    this.generation = cluster.generation ?? 1;
    this.peers = cluster.replicas.map((_, index) => index);
    this.everyone = this.peers.filter((index) => !cluster.replicas[index]!.standby);
    this.n = this.everyone.length;
    ({ t: this.t, groups: this.groups } = layout ?? xpaxosLayout(this.n));
    this.fingerprint = origin?.previous.fingerprint ?? fingerprintOf(cluster, crypto);
    this.founders = origin?.previous.founders ?? origin?.succession.founding?.founders;
  }

  /** The entry that ended the epoch before. */
  get base(): Point | undefined {
    return this.origin?.succession.entry;
  }

  /** From the first epoch to this one. */
  get successions(): Succession[] {
    const chain: Succession[] = [];
    for (let { origin } = this; origin; { origin } = origin.previous) chain.push(origin.succession);
    return chain.reverse();
  }

  /** The cluster file for this epoch. */
  get file(): Cluster {
    if (this.epoch === 0) return this.cluster;
    const { replicas, clients } = this.at(0)!.cluster;
    const changes = this.successions.map(({ encoded }) => bytesToHex(encoded));
    return { ...this.cluster, history: { replicas, clients, changes } };
  }

  next(succession: Succession, members: Members, crypto: Crypto): Roster {
    const { replicas, clients } = members;
    this.callers = undefined;
    return new Roster({ ...this.cluster, replicas, clients }, crypto, undefined, {
      previous: this,
      succession,
    });
  }

  at(epoch: number): Roster | undefined {
    return epoch > this.epoch ? undefined : latestOf(this, (roster) => roster.epoch <= epoch);
  }

  /** Of the epoch in which that entry was ordered. */
  atPosition(position: number): Roster {
    return latestOf(this, ({ base }) => base!.position < position);
  }

  group(view: number): Group {
    return this.groups[(view - FIRST_VIEW) % this.groups.length]!;
  }

  isMember(replica: ReplicaIndex, view: number): boolean {
    return this.group(view).members.includes(replica);
  }

  callerOf(key: PublicKey): Caller | undefined {
    return (this.callers ??= callersOf(this.cluster)).get(key);
  }

  indexOf(key: PublicKey): ReplicaIndex | undefined {
    const index = this.cluster.replicas.findIndex(({ publicKey }) => publicKey === key);
    return index < 0 ? undefined : index;
  }

  keyOf(replica: ReplicaIndex): PublicKey {
    return this.cluster.replicas[replica]!.publicKey;
  }

  nameOf(replica: ReplicaIndex): string {
    return this.cluster.replicas[replica]!.id;
  }

  /** The id of whoever made a statement of this epoch or an earlier one. */
  signerOf({ epoch, signer }: Statement): string {
    return this.at(epoch)!.nameOf(signer);
  }

  /** The highest of the voters' `claims` that some correct replica vouches for, or 0. */
  vouchedFor(claims: readonly number[]): number {
    return claims.toSorted((a, b) => b - a)[this.t] ?? 0;
  }
}

/** The latest roster up to `last` that fits, or else the first. */
function latestOf(last: Roster, fits: (roster: Roster) => boolean): Roster {
  let roster = last;
  while (roster.origin && !fits(roster)) roster = roster.origin.previous;
  return roster;
}
