import type { Cluster } from '../config/cluster.ts';
import { rosterOf } from '../config/history.ts';
import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { Crypto } from '../ports.ts';
import { proves } from '../protocol/check-evidence.ts';
import { kindOf } from '../protocol/docket.ts';
import { struct } from '../wire/codec.ts';
import { evidence, type Evidence } from '../wire/evidence.ts';
import { successions } from '../wire/succession.ts';
import { Verifier } from '../wire/verifier.ts';
import { afterRestore, portable } from './portable.ts';
import type { Fault } from './types.ts';

const proofs = portable(struct({ evidence, successions }), (cause) => {
  return new XPaxosError('BAD_EVIDENCE', 'This is not evidence. Pass the "evidence" of a fault, whole.', {
    cause,
  });
});

export function toFault(roster: Roster, proven: Evidence): Fault {
  const { epoch, view } = proven.signed;
  const proof = proofs.write({ evidence: proven, successions: roster.at(epoch)!.successions });
  return { replica: roster.signerOf(proven.signed), kind: kindOf(proven), epoch, view, evidence: proof };
}

/** Checks evidence offline and says what it proves. */
export function checkEvidence(cluster: Cluster, crypto: Crypto, encoded: string): Fault {
  const read = proofs.read(encoded, crypto);
  const verifier = new Verifier(rosterOf(cluster, crypto), crypto).follow(read.successions);
  if (proves(verifier, read.evidence)) return toFault(verifier.roster, read.evidence);
  throw new XPaxosError(
    'BAD_EVIDENCE',
    `The evidence proves nothing under this cluster file: it is altered, or from another cluster.${afterRestore(cluster, 'Evidence')}`,
  );
}
