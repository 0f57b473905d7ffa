import type { Nines, NinesOptions } from 'xpaxos';
import { library } from '../deployment.ts';

export type NinesRow = NinesOptions & Nines;

/** The first two are the paper's worked examples. In the third, lies are rare; in the last, as common as any fault. */
const REPLICA_KINDS = [
  { benign: 4, correct: 3, synchrony: 3 },
  { benign: 4, correct: 3, synchrony: 4 },
  { benign: 6, correct: 3, synchrony: 2 },
  { benign: 3, correct: 3, synchrony: 3 },
];

export async function ninesTable(faults: readonly number[]): Promise<NinesRow[]> {
  const { nines } = await library();
  return faults.flatMap((t) => REPLICA_KINDS.map((kind) => ({ t, ...kind, ...nines({ t, ...kind }) })));
}
