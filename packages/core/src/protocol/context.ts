import type { Roster } from '../config/roster.ts';
import type { Crypto, Hash, Signer } from '../ports.ts';
import type { Entry } from '../wire/entry.ts';
import { NONE, type Claim, type Point, type Statement, type StatementKind } from '../wire/statement.ts';
import type { Verified, Verifier } from '../wire/verifier.ts';
import type { DurableState } from './durable-state.ts';
import { Effects } from './effects.ts';
import type { ReplicaIndex } from './groups.ts';
import { Suspicion } from './suspicion.ts';

export interface Time {
  /** Milliseconds for which this process has really run. All waits use it. */
  readonly running: number;
  /** Milliseconds since 1970, for stamps. */
  readonly wall: number;
}

/** What the parts of one replica's protocol share. */
export class Context {
  readonly crypto: Crypto;
  readonly state: DurableState;
  readonly effects: Effects;
  // These are set for each epoch.
  verifier!: Verifier;
  roster!: Roster;
  self!: ReplicaIndex;
  /** Voters and standbys. */
  others!: readonly ReplicaIndex[];
  /** Its index when the cluster was founded, or -1. */
  foundingSeat!: number;
  suspicion!: Suspicion;
  time: Time = { running: 0, wall: 0 };
  /** The log may be applied up to here. */
  final: number;
  /** The earliest running time at which some part wants a tick. */
  wakeAt = Infinity;
  readonly signer: Signer;

  constructor(signer: Signer, verifier: Verifier, state: DurableState) {
    this.signer = signer;
    this.crypto = verifier.crypto;
    this.state = state;
    this.effects = new Effects(state);
    this.final = Math.max(state.receipted, state.checkpoint?.manifest.position ?? 0);
    this.seat(verifier, undefined);
  }

  /** For an epoch in which this replica's key has a seat. */
  seat(verifier: Verifier, earlier: Suspicion | undefined): void {
    const roster = (this.roster = verifier.roster);
    const self = (this.self = roster.indexOf(this.signer.publicKey)!);
    this.verifier = verifier;
    this.others = roster.peers.filter((index) => index !== self);
    this.foundingSeat = roster.at(0)!.cluster.replicas.findIndex(({ id }) => id === roster.nameOf(self));
    this.suspicion = new Suspicion(roster, self, this.state.view);
    if (earlier) this.suspicion.inherit(earlier, this.time.running);
  }

  get isVoter(): boolean {
    return this.self < this.roster.n;
  }

  get isMember(): boolean {
    return this.roster.isMember(this.self, this.state.view);
  }

  signClaim(claim: Claim): Verified<Statement> {
    return this.verifier.sign(this.signer, this.self, claim);
  }

  sign(
    kind: StatementKind,
    view: number,
    { position, head }: Point,
    digest: Hash = NONE,
  ): Verified<Statement> {
    return this.signClaim({ kind, view, position, head, digest, startView: 0 });
  }

  /** The other members of a view's group. */
  fellows(view: number): ReplicaIndex[] {
    return this.roster.group(view).members.filter((member) => member !== this.self);
  }

  /** Whether `deadline` has come; if not, asks for a tick when it does. */
  isDue(deadline: number): boolean {
    if (this.time.running >= deadline) return true;
    this.wakeAt = Math.min(this.wakeAt, deadline);
    return false;
  }

  /** Whether the primary may have given this stamp to what follows an entry. */
  isTimely(stamp: number, parentStamp: number): boolean {
    const { roster, suspicion, time } = this;
    const { skewMs } = roster.cluster;
    if (stamp < parentStamp || stamp < time.wall - skewMs - suspicion.timeout) return false;
    return stamp === parentStamp || stamp <= time.wall + skewMs;
  }

  /** The entry at `point`, if it ends this epoch. */
  changeAt(point: Point): Entry | undefined {
    const entry = this.state.log.find(point)?.changing;
    return entry && entry.position > (this.roster.base?.position ?? 0) ? entry : undefined;
  }

  finalize(point: Point): void {
    if (point.position > this.final && this.state.log.includes(point)) this.final = point.position;
  }

  /** Whether a log that ends at `point`, all of it stored, keeps everything known to be final. */
  keepsFinal(point: Point): boolean {
    const { log, receipted } = this.state;
    const shared = log.trace(point);
    return (
      log.includes(shared) && Math.max(shared.position, log.floor.position) >= Math.max(this.final, receipted)
    );
  }
}
