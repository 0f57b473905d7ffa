import type { Evidence, Pardon } from '../wire/evidence.ts';
import type { ReplicaIndex } from './groups.ts';

export type FaultKind = 'fork' | 'state-loss' | 'divergence';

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

function charge(replica: ReplicaIndex, kind: FaultKind): string {
  return `${replica} ${kind}`;
}

/** Checked evidence and pardons: the latest of each kind per replica, so a liar cannot make it grow. */
export class Docket {
  private readonly charges = new Map<string, Evidence>();
  private readonly granted = new Map<ReplicaIndex, Pardon>();

  get evidence(): Evidence[] {
    return [...this.charges.values()];
  }

  get pardons(): Pardon[] {
    return [...this.granted.values()];
  }

  /** Equal on two replicas when neither has anything to tell the other. */
  get summary(): string {
    const charges = [...this.charges].map(([name, { signed }]) => `${name} ${signed.view}`);
    const pardons = this.pardons.map(({ replica, view }) => `${replica} pardon ${view}`);
    return [...charges, ...pardons].sort().join();
  }

  isExcluded(replica: ReplicaIndex): boolean {
    return this.charges.size > 0 && this.charges.has(charge(replica, 'fork'));
  }

  isNewEvidence(evidence: Evidence): boolean {
    const { signer, view } = evidence.signed;
    const filed = this.charges.get(charge(signer, kindOf(evidence)))?.signed.view ?? 0;
    return view > filed && view > (this.granted.get(signer)?.view ?? 0);
  }

  isNewPardon({ replica, view }: Pardon): boolean {
    return view > (this.granted.get(replica)?.view ?? 0);
  }

  file(evidence: Evidence): void {
    this.charges.set(charge(evidence.signed.signer, kindOf(evidence)), evidence);
  }

  grant(pardon: Pardon): void {
    this.granted.set(pardon.replica, pardon);
    for (const [name, { signed }] of this.charges) {
      if (signed.signer === pardon.replica && signed.view <= pardon.view) this.charges.delete(name);
    }
  }
}
