import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';

/** What a client knows of the replicas: which it can reach, and which is primary. */
export class Router {
  /** The latest view that surely started, or 0. One liar cannot move it. */
  view = 0;
  private roster: Roster;
  /** With the address at which each link was opened. */
  private connected = new Map<ReplicaIndex, string>();
  private problems = new Map<ReplicaIndex, XPaxosError>();
  private busy: { readonly replica: ReplicaIndex; readonly at: number } | undefined;
  private claims: number[];

  constructor(roster: Roster) {
    this.roster = roster;
    this.claims = roster.everyone.map(() => 0);
  }

  /** Links last from one epoch to the next, and views do not. */
  enterEpoch(roster: Roster): void {
    const reseated = <T>(known: Map<ReplicaIndex, T>): Map<ReplicaIndex, T> =>
      new Map(
        [...known].flatMap(([replica, value]) => {
          const seat = roster.indexOf(this.roster.keyOf(replica));
          return seat === undefined ? [] : [[seat, value] as const];
        }),
      );
    this.connected = reseated(this.connected);
    this.problems = reseated(this.problems);
    this.roster = roster;
    this.claims = roster.everyone.map(() => 0);
    this.busy = undefined;
    this.view = 0;
  }

  get reachable(): ReplicaIndex[] {
    return [...this.connected.keys()];
  }

  /** The primary if it can be reached. Otherwise everyone, since a follower passes a bundle on. */
  get targets(): ReplicaIndex[] {
    const primary = this.view > 0 ? this.roster.group(this.view).primary : -1;
    return this.connected.has(primary) ? [primary] : this.reachable;
  }

  get isPrimaryLost(): boolean {
    return this.view > 0 && this.problems.has(this.roster.group(this.view).primary);
  }

  /** Set when so many replicas turn this client away that a correct one must be among them. */
  get refusal(): XPaxosError | undefined {
    if (this.problems.size <= this.roster.t) return undefined;
    const { everyone, peers, t } = this.roster;
    // Others may sit at the addresses of an old file, and then one replica that is left can say so.
    const mayLearn = peers.some((replica) => !this.problems.has(replica));
    const refusals = everyone
      .flatMap((replica) => this.problems.get(replica) ?? [])
      .filter(({ code }) => code !== 'UNREACHABLE' && !(mayLearn && code === 'WRONG_CLUSTER'));
    return refusals.length > t ? refusals[0] : undefined;
  }

  isConnected(replica: ReplicaIndex): boolean {
    return this.connected.has(replica);
  }

  /** A link outlasts a move, so this may not be the replica's present address. */
  linkedAt(replica: ReplicaIndex): string | undefined {
    return this.connected.get(replica);
  }

  problemWith(replica: ReplicaIndex): XPaxosError | undefined {
    return this.problems.get(replica);
  }

  linkUp(replica: ReplicaIndex): void {
    this.connected.set(replica, this.roster.cluster.replicas[replica]!.address);
    this.problems.delete(replica);
  }

  linkDown(replica: ReplicaIndex, reason: XPaxosError | undefined): void {
    this.connected.delete(replica);
    const lost = `The connection to ${this.roster.nameOf(replica)} was lost.`;
    this.problems.set(replica, reason ?? new XPaxosError('UNREACHABLE', lost));
  }

  /** One replica's word fails no call, since it may be a lie. What it dropped is sent again. */
  refusedAsBusy(replica: ReplicaIndex, at: number): void {
    this.busy = { replica, at };
  }

  /** Why a call that began at `since` has no result at its deadline. */
  failureSince(since: number): Pick<XPaxosError, 'code' | 'message'> {
    const isOverloaded = this.busy && this.busy.at >= since && this.connected.size > this.roster.t;
    if (!isOverloaded) return { code: 'TIMEOUT', message: this.diagnose() };
    const name = this.roster.nameOf(this.busy!.replica);
    const message = `${name} refused calls, since this key has too many bytes in flight. Send less at once, or give each client its own key.`;
    return { code: 'OVERLOADED', message };
  }

  /** These two say whether the view has moved. */
  claimed(replica: ReplicaIndex, view: number): boolean {
    if (replica < this.roster.n) this.claims[replica] = view;
    return this.proven(this.roster.vouchedFor(this.claims));
  }

  proven(view: number): boolean {
    if (view <= this.view) return false;
    this.view = view;
    return true;
  }

  /** Why the cluster does not answer, and what to do. */
  diagnose(): string {
    const { cluster, epoch, everyone, n, t } = this.roster;
    const missing = everyone.filter((replica) => !this.connected.has(replica));
    const listed = missing.map(
      (index) => `${cluster.replicas[index]!.id} (${cluster.replicas[index]!.address})`,
    );
    const refusals = [...this.problems.values()].filter(({ code }) => code !== 'UNREACHABLE');
    const reach = [`Cannot reach ${listed.join(', ')}.`, ...refusals.map(({ message }) => message)].join(' ');
    if (missing.length > t) {
      return `There is no quorum: ${n - missing.length} of ${n} replicas are reachable, and ${t + 1} are needed. ${reach} Start them, or restore the network.${missing.length === n ? ' If all were replaced, get the new cluster file.' : ''}`;
    }
    if (this.view === 0 && epoch === 0 && missing.length > 0) {
      return `The cluster may not be founded yet, which needs all ${n} replicas once. ${reach} Start every replica.`;
    }
    const advice =
      'The replicas may be overloaded, catching up, cut off from each other, or running different machines; see "xpaxos status" and their logs.';
    return missing.length > 0 ? `${reach} ${advice}` : advice;
  }
}
