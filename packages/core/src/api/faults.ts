import type { Cluster } from '../config/cluster.ts';
import { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { Crypto } from '../ports.ts';
import { proves } from '../protocol/check-evidence.ts';
import { kindOf } from '../protocol/docket.ts';
import { evidence, type Evidence } from '../wire/evidence.ts';
import { Verifier } from '../wire/verifier.ts';
import { portable } from './portable.ts';
import type { Fault } from './types.ts';

const proofs = portable(evidence, (cause) => {
  return new XPaxosError('BAD_EVIDENCE', 'This is not evidence. Pass the "evidence" of a fault, whole.', {
    cause,
  });
});

export function toFault(roster: Roster, proven: Evidence): Fault {
  const { signer, view } = proven.signed;
  return { replica: roster.nameOf(signer), kind: kindOf(proven), view, evidence: proofs.write(proven) };
}

/** Checks evidence offline and says what it proves. */
export function checkEvidence(cluster: Cluster, crypto: Crypto, encoded: string): Fault {
  const verifier = new Verifier(new Roster(cluster, crypto), crypto);
  const read = proofs.read(encoded, crypto);
  if (proves(verifier, read)) return toFault(verifier.roster, read);
  throw new XPaxosError(
    'BAD_EVIDENCE',
    'The evidence proves nothing under this cluster file: it is altered, or from another cluster.',
  );
}
