import type { Evidence, Pardon } from '../wire/evidence.ts';
import type { MessageOf } from '../wire/messages.ts';
import type { Statement } from '../wire/statement.ts';
import { seatAfter, type Succession } from '../wire/succession.ts';
import type { ReplicaIndex } from './groups.ts';

export type FaultKind = 'fork' | 'state-loss' | 'divergence';

const VIEWS_PER_EPOCH = 2 ** 40;

const KINDS: Record<Evidence['type'], FaultKind> = {
  equivocation: 'fork',
  contradiction: 'fork',
  omission: 'state-loss',
  'wrong-result': 'divergence',
  'wrong-checkpoint': 'divergence',
};

export function kindOf(evidence: Evidence): FaultKind {
  return KINDS[evidence.type];
}

/** Orders views across epochs. No correct replica gets anywhere near the last view that this tells apart. */
export function dateOf({ epoch, view }: Pick<Statement, 'epoch' | 'view'>): number {
  return epoch * VIEWS_PER_EPOCH + Math.min(view, VIEWS_PER_EPOCH - 1);
}

function charge(replica: ReplicaIndex, kind: FaultKind): string {
  return `${replica} ${kind}`;
}

/**
 * Checked evidence and pardons: the latest of each kind per replica, so a liar cannot make it grow. They follow a
 * key from epoch to epoch, for as long as it has a seat.
 */
export class Docket {
  private readonly chain: readonly Succession[];
  private readonly charges = new Map<string, Evidence>();
  private readonly granted = new Map<ReplicaIndex, Pardon>();

  /** `chain` leads to the epoch whose indexes it uses. */
  constructor(chain: readonly Succession[] = [], earlier?: Omit<MessageOf<'faults'>, 'type'>) {
    this.chain = chain;
    for (const pardon of earlier?.pardons ?? []) this.grant(pardon);
    for (const evidence of earlier?.evidence ?? []) this.file(evidence);
  }

  get evidence(): Evidence[] {
    return [...this.charges.values()];
  }

  get pardons(): Pardon[] {
    return [...this.granted.values()];
  }

  /** Equal on two replicas when neither has anything to tell the other. */
  get summary(): string {
    const charges = [...this.charges].map(([name, { signed }]) => `${name} ${this.rankOf(signed)}`);
    const pardons = [...this.granted].map(([replica, pardon]) => `${replica} pardon ${dateOf(pardon)}`);
    return [...charges, ...pardons].sort().join();
  }

  isExcluded(replica: ReplicaIndex): boolean {
    return this.charges.size > 0 && this.charges.has(charge(replica, 'fork'));
  }

  isNewEvidence(evidence: Evidence): boolean {
    const { signed } = evidence;
    const replica = this.accusedBy(evidence);
    if (replica === undefined) return false;
    const [filed, pardon] = [this.charges.get(charge(replica, kindOf(evidence))), this.granted.get(replica)];
    return (
      (!filed || this.rankOf(signed) > this.rankOf(filed.signed)) &&
      (!pardon || dateOf(signed) > dateOf(pardon))
    );
  }

  isNewPardon(pardon: Pardon): boolean {
    const replica = this.pardonedBy(pardon);
    if (replica === undefined) return false;
    return dateOf(pardon) > dateOf(this.granted.get(replica) ?? { epoch: 0, view: 0 });
  }

  file(evidence: Evidence): void {
    const replica = this.accusedBy(evidence);
    if (replica !== undefined) this.charges.set(charge(replica, kindOf(evidence)), evidence);
  }

  grant(pardon: Pardon): void {
    const replica = this.pardonedBy(pardon);
    if (replica === undefined) return;
    this.granted.set(replica, pardon);
    for (const [name, evidence] of this.charges) {
      if (this.accusedBy(evidence) === replica && dateOf(evidence.signed) <= dateOf(pardon))
        this.charges.delete(name);
    }
  }

  /** Its index in this epoch. */
  accusedBy({ signed }: Evidence): ReplicaIndex | undefined {
    return seatAfter(this.chain, signed.epoch, signed.signer);
  }

  /** A pardon lapses when its admin is revoked. */
  private pardonedBy({ epoch, replica, admin }: Pardon): ReplicaIndex | undefined {
    const hasLapsed = this.chain.slice(epoch).some(({ change }) => change.revoked.includes(admin));
    return hasLapsed ? undefined : seatAfter(this.chain, epoch, replica);
  }

  /** Nothing bounds the views that a liar may name in an epoch that has ended, so there they all count as one. */
  private rankOf({ epoch, view }: Statement): number {
    return dateOf({ epoch, view: epoch < this.chain.length ? 0 : view });
  }
}
