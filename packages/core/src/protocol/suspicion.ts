import type { Roster } from '../config/roster.ts';
import type { Statement } from '../wire/statement.ts';
import type { Verifier } from '../wire/verifier.ts';
import { FIRST_VIEW, type ReplicaIndex } from './groups.ts';

export type Reason =
  | 'restarted'
  | 'closing'
  | 'unfit'
  | 'excluded'
  | 'disconnected'
  | 'silent'
  | 'bad-prepare'
  | 'bad-bundle'
  | 'bad-stamp'
  | 'window-overflow'
  | 'heads-differ'
  | 'results-differ'
  | 'no-receipt'
  | 'censorship'
  | 'no-start'
  | 'clock-ahead'
  | 'confirms-differ'
  | 'selection-drops-final';

/** Why a member leaves its view. */
export interface Complaint {
  readonly reason: Reason;
  readonly about?: ReplicaIndex;
}

interface Peer {
  heardAt: number;
  disconnected: boolean;
  silent: boolean;
  fit: boolean;
}

const TIMEOUT_IN_DELTAS = 4;
const MAX_DOUBLINGS = 4;

/** Decides when to leave a view. Only progress depends on it, never safety. */
export class Suspicion {
  /** Once set, this replica takes no further part in the view. */
  complaint: Complaint | undefined;
  /** No SUSPECT is signed before this time, so that a cluster with no working group does not spin. */
  pausedUntil = 0;
  private readonly roster: Roster;
  private readonly self: ReplicaIndex;
  private readonly peers: Peer[];
  private cycleStart: number;
  private failedCycles = 0;

  constructor(roster: Roster, self: ReplicaIndex, view: number) {
    this.roster = roster;
    this.self = self;
    this.cycleStart = view;
    // Until a dial fails or a timeout passes, nothing is known against a peer.
    this.peers = roster.peers.map(() => ({ heardAt: 0, disconnected: false, silent: false, fit: true }));
  }

  /** Keeps what was known of each key in the epoch before. */
  inherit(earlier: Suspicion, now: number): void {
    this.peers.forEach((peer, index) => {
      const known = earlier.peers[earlier.roster.indexOf(this.roster.keyOf(index)) ?? -1];
      Object.assign(peer, known ?? { heardAt: now });
    });
  }

  /** Doubles with each cycle of groups, not each view: most groups of a cycle fail at once. */
  get timeout(): number {
    return TIMEOUT_IN_DELTAS * this.roster.cluster.deltaMs * 2 ** Math.min(this.failedCycles, MAX_DOUBLINGS);
  }

  complain(reason: Reason, about?: ReplicaIndex): void {
    this.complaint ??= about === undefined ? { reason } : { reason, about };
  }

  entered(view: number, now: number): void {
    this.complaint = undefined;
    if (view - this.cycleStart < this.roster.groups.length) return;
    this.cycleStart = view;
    this.failedCycles++;
    this.pausedUntil = now + 2 * this.roster.cluster.deltaMs;
  }

  progressed(view: number): void {
    this.cycleStart = view;
    this.failedCycles = 0;
    this.pausedUntil = 0;
  }

  heard(peer: ReplicaIndex, now: number): void {
    this.peers[peer]!.heardAt = now;
    this.peers[peer]!.silent = false;
  }

  linkChanged(peer: ReplicaIndex, up: boolean, now: number): void {
    this.peers[peer] = { heardAt: now, disconnected: !up, silent: false, fit: true };
  }

  declared(peer: ReplicaIndex, fit: boolean): void {
    this.peers[peer]!.fit = fit;
  }

  isConnected(peer: ReplicaIndex): boolean {
    return !this.peers[peer]!.disconnected && !this.peers[peer]!.silent;
  }

  /** A group with a member known to be useless is skipped at once, with no timeout. */
  checkLinks(view: number): void {
    for (const member of this.roster.group(view).members) {
      const { disconnected, fit, silent } = this.peers[member]!;
      if (disconnected) this.complain('disconnected', member);
      else if (!fit) this.complain('unfit', member);
      else if (silent) this.complain('silent', member);
    }
  }

  /** Only for a tick: after a pause, input may be waiting from a peer that seems silent. */
  noticeSilence(now: number): void {
    this.peers.forEach(
      (peer, index) => (peer.silent = index !== this.self && now - peer.heardAt > this.timeout),
    );
  }
}

/**
 * A view's proof is a run of SUSPECTs for consecutive views that starts at the first view or has t+1 signers.
 * One of those is correct and had rightly reached its view. No t replicas cover every group, so this
 * shortest such run is never longer than one cycle.
 */
export function shortestProof(suspects: readonly Statement[], t: number): Statement[] {
  const signers = new Set<ReplicaIndex>();
  const first = suspects.findLastIndex(({ signer }) => signers.add(signer).size > t);
  return suspects.slice(Math.max(first, 0));
}

/** The proof of a later view than `view`, if `announced` gives one. */
export function extendProof(
  verifier: Verifier,
  view: number,
  proof: readonly Statement[],
  announced: readonly Statement[],
): Statement[] | undefined {
  const { roster } = verifier;
  const fresh = announced.filter((suspect) => suspect.view >= view);
  if (!fresh[0]) return undefined;
  const from = fresh[0].view;
  const run = shortestProof(from === view ? [...proof, ...fresh] : fresh, roster.t);
  const begins = run[0]!.view;
  // Otherwise a liar could jump to any view that contains it, and so end every good view.
  const isGrounded = begins === FIRST_VIEW || new Set(run.map(({ signer }) => signer)).size > roster.t;
  const isValid = (suspect: Statement, index: number): boolean =>
    suspect.kind === 'SUSPECT' &&
    suspect.view === begins + index &&
    roster.isMember(suspect.signer, suspect.view) &&
    (proof.includes(suspect) || verifier.statement(suspect));
  return isGrounded && run.every(isValid) ? run : undefined;
}
