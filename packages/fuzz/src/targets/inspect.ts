import { deepStrictEqual } from 'node:assert';
import { decodeValue, encodeValue, proves, unlessMalformed } from '@xpaxos/core/internal';
import type { Bundle, Certificate, Entry, Pardon, Prepared, Receipt } from '@xpaxos/core/internal';
import type { Report, Start, Statement, Verifier } from '@xpaxos/core/internal';
import { certifiedAnswer } from '../../../core/src/client/check-reply.ts';
import { decodeResults, nextOperation } from '../../../core/src/machine/operations.ts';
import type { Checkpoint } from '../../../core/src/wire/checkpoint.ts';
import { decode } from '../../../core/src/wire/codec.ts';
import { Documents } from '../../../core/src/wire/msgpack.ts';
import { answer } from '../../../core/src/wire/results.ts';

/** A value that decodes must encode again, and from then on stay the same. */
export function isValue(bytes: Uint8Array): boolean {
  const decoded = unlessMalformed(() => [decodeValue(bytes)]);
  if (!decoded) return false;
  const encoded = encodeValue(decoded[0]);
  deepStrictEqual(encodeValue(decodeValue(encoded)), encoded, 'A value changed in a round trip.');
  return true;
}

function hasOperations(verifier: Verifier, bundle: Bundle): boolean {
  if (!verifier.isAdmissible(bundle)) return false;
  const documents = new Documents(bundle.operations);
  const next = (): unknown => nextOperation(documents).kind;
  return !Array.from({ length: bundle.contents.count }, next).includes(undefined);
}

/** Replicas decode only certified answers, which mutation cannot make. So this leaves the certificate out. */
function hasResults({ crypto }: Verifier, reply: { answer: Uint8Array }): unknown {
  return unlessMalformed(() => {
    const decoded = decode(answer, reply.answer, crypto);
    return decoded.type === 'executed' && decodeResults(decoded.results);
  });
}

/** Each check, after the fields by which its subject is known. */
const CHECKS: readonly (readonly [string[], (verifier: Verifier, part: never) => unknown])[] = [
  [['line'], (verifier, part: Statement) => verifier.statement(part)],
  [['statements'], (verifier, part: Certificate) => verifier.certificate(part)],
  [['statements'], (verifier, part: Receipt) => verifier.receipt(part)],
  [['statements'], (verifier, part: Receipt) => verifier.readReceipt(part)],
  [['statements'], (verifier, part: Receipt) => verifier.checkpointVotes(part)],
  [['statements', 'founders'], (verifier, part: Start) => verifier.start(part)],
  [['operations', 'signature'], (verifier, part: Bundle) => verifier.bundle(part)],
  [['operations'], hasOperations],
  [['bundles'], (verifier, part: Entry) => verifier.bundlesOf(part)],
  [['prepare', 'entry'], (verifier, part: Prepared) => verifier.prepared(part, part.prepare.view)],
  [['header', 'tail'], (verifier, part: Report) => verifier.report(part)],
  [['manifest', 'votes'], (verifier, part: Checkpoint) => verifier.checkpoint(part)],
  [['admin'], (verifier, part: Pardon) => verifier.pardon(part)],
  [['signed'], proves],
  [['answer', 'path'], certifiedAnswer],
  [['answer', 'path'], hasResults],
];

/** Puts every part of a decoded message or record through the checks for its kind, and names their verdicts. */
export function inspect(verifier: Verifier, decoded: object): string {
  const verdicts = new Set<string>();
  const visit = (part: unknown): void => {
    if (typeof part !== 'object' || part === null || part instanceof Uint8Array) return;
    for (const [index, [fields, check]] of CHECKS.entries()) {
      if (!fields.every((field) => field in part)) continue;
      verdicts.add(`${index}${check(verifier, part as never) ? '+' : '-'}`);
    }
    Object.values(part).forEach(visit);
  };
  visit(decoded);
  return [...verdicts].sort().join('');
}
