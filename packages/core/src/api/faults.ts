import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import type { Cluster } from '../config/cluster.ts';
import { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { Crypto } from '../ports.ts';
import { proves } from '../protocol/check-evidence.ts';
import { kindOf } from '../protocol/docket.ts';
import { count, decode, encode, struct } from '../wire/codec.ts';
import { evidence, type Evidence } from '../wire/evidence.ts';
import { Verifier } from '../wire/verifier.ts';
import type { Fault } from './types.ts';

const EVIDENCE_VERSION = 1;
const portable = struct({ version: count, evidence });

export function toFault(roster: Roster, proven: Evidence): Fault {
  const { signer, view } = proven.signed;
  const encoded = bytesToHex(encode(portable, { version: EVIDENCE_VERSION, evidence: proven }));
  return { replica: roster.nameOf(signer), kind: kindOf(proven), view, evidence: encoded };
}

function readEvidence(encoded: string, crypto: Crypto): Evidence {
  try {
    const read = decode(portable, hexToBytes(encoded.trim()), crypto);
    if (read.version === EVIDENCE_VERSION) return read.evidence;
  } catch (cause) {
    throw new XPaxosError('BAD_EVIDENCE', 'This is not evidence. Pass the "evidence" of a fault, whole.', {
      cause,
    });
  }
  throw new XPaxosError('UNSUPPORTED_VERSION', 'The evidence has a newer format. Upgrade xpaxos.');
}

/** Checks evidence offline and says what it proves. */
export function checkEvidence(cluster: Cluster, crypto: Crypto, encoded: string): Fault {
  const verifier = new Verifier(new Roster(cluster, crypto), crypto);
  const read = readEvidence(encoded, crypto);
  if (proves(verifier, read)) return toFault(verifier.roster, read);
  throw new XPaxosError(
    'BAD_EVIDENCE',
    'The evidence proves nothing under this cluster file: it is altered, or from another cluster.',
  );
}
