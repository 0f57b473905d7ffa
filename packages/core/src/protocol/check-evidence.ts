import { headOf } from '../wire/entry.ts';
import type { Evidence } from '../wire/evidence.ts';
import { runningHash } from '../wire/results.ts';
import { isVote, samePoint, type Certificate, type Receipt, type Statement } from '../wire/statement.ts';
import type { Verifier } from '../wire/verifier.ts';

type Case<Type extends Evidence['type']> = Extract<Evidence, { type: Type }>;

/** Two votes for different heads at one view and position, or two CONFIRMs for one view. */
export function conflict(a: Statement, b: Statement): boolean {
  if (a.epoch !== b.epoch || a.signer !== b.signer || a.view !== b.view) return false;
  if (a.kind === 'CONFIRM' && b.kind === 'CONFIRM') return !samePoint(a, b) || a.digest !== b.digest;
  return isVote(a) && isVote(b) && a.position === b.position && a.head !== b.head;
}

/**
 * A report answers for a certificate only if its sender signed that in an earlier view and names no later START.
 * An older report could not know of it, and a later START may rightly have dropped its entry.
 */
export function answersFor(header: Statement, certificate: Certificate): boolean {
  return (
    header.kind === 'REPORT' &&
    certificate.statements.some(({ signer }) => signer === header.signer) &&
    certificate.view < header.view &&
    header.startView <= certificate.view
  );
}

export function omits(header: Statement, certificate: Certificate): boolean {
  return header.startView < certificate.view || header.position < certificate.position;
}

export function dissents(vote: Statement, stable: Receipt): boolean {
  return vote.kind === 'CHECKPOINT' && samePoint(vote, stable) && vote.digest !== stable.digest;
}

function contradicts(
  verifier: Verifier,
  { signed, certificate, head, links }: Case<'contradiction'>,
): boolean {
  const end = links.reduce(
    (parent, { time, content }) => {
      const position = parent.position + 1;
      return { position, head: headOf(verifier.crypto, position, parent.head, time, content) };
    },
    { position: certificate.position, head },
  );
  return signed.startView === certificate.view && head !== certificate.head && samePoint(end, signed);
}

function isRefuted(
  { crypto }: Verifier,
  { signed, receipt, previous, steps }: Case<'wrong-result'>,
): boolean {
  if (signed.kind !== 'RESULT') return false;
  const [first, ...later] = steps;
  if (!first || previous === undefined) return samePoint(signed, receipt) && signed.digest !== receipt.digest;
  const certified = runningHash(crypto, previous, first.head, first.root);
  const reached = later.reduce(
    (digest, { head, root }) => runningHash(crypto, digest, head, root),
    certified,
  );
  return (
    reached === receipt.digest &&
    signed.position + later.length === receipt.position &&
    signed.head === first.head &&
    signed.digest !== certified
  );
}

/** Whether `evidence` proves its charge. It needs nothing but the cluster file. */
export function proves(present: Verifier, evidence: Evidence): boolean {
  const verifier = present.at(evidence.signed.epoch);
  if (!verifier?.statement(evidence.signed)) return false;
  switch (evidence.type) {
    case 'equivocation':
      return conflict(evidence.signed, evidence.other) && verifier.statement(evidence.other);
    case 'omission':
    case 'contradiction': {
      const { signed, certificate } = evidence;
      const isFalse =
        evidence.type === 'omission' ? omits(signed, certificate) : contradicts(verifier, evidence);
      return isFalse && answersFor(signed, certificate) && verifier.certificate(certificate);
    }
    case 'wrong-result':
      return isRefuted(verifier, evidence) && verifier.receipt(evidence.receipt);
    case 'wrong-checkpoint':
      return dissents(evidence.signed, evidence.votes) && verifier.checkpointVotes(evidence.votes);
  }
}
