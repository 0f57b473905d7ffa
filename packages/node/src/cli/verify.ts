import { createReadStream, existsSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { XPaxosError } from '@xpaxos/core';
import { failedTo } from '../backup/jobs.ts';
import { verifyCopy } from '../backup/verify.ts';
import { verifyEvidence, verifyReceipt } from '../open.ts';
import { describeCopy, formatTime } from './describe-copy.ts';
import { formatResult } from './json.ts';
import { loadMachine } from './load-machine.ts';
import { printable } from './output.ts';
import { asLongJob } from './progress.ts';

/** Above a receipt for the largest record, in hex. */
const MAX_PROOF_BYTES = 2 ** 28;
const PROOF_START = /^\s*"?[0-9a-f]{16}/;

export interface VerifyFlags {
  readonly cluster?: string;
  readonly machine?: string;
  readonly json?: boolean;
}

interface Verdict {
  readonly found: object;
  readonly lines: readonly string[];
}

/** Undefined for what can only be a backup or a data directory. */
async function proofIn(subject: string): Promise<string | undefined> {
  const read = (bytes: number): Promise<string> =>
    text(createReadStream(subject, { end: bytes - 1 })).catch(failedTo('read', subject));
  if (subject === '-') return text(process.stdin);
  if (!existsSync(subject)) return /^[0-9a-f]{128,}$/.test(subject) ? subject : undefined;
  const found = statSync(subject);
  if (found.isDirectory() || (found.isFile() && !PROOF_START.test(await read(64)))) return undefined;
  return read(MAX_PROOF_BYTES);
}

/** Undefined if the text is of another kind, which is when a refusal has a cause. */
function ifOfKind<T>(check: () => T): T | undefined {
  try {
    return check();
  } catch (error) {
    if (error instanceof XPaxosError && /^BAD_(RECEIPT|EVIDENCE)$/.test(error.code) && error.cause)
      return undefined;
    throw error;
  }
}

function verifyProof(given: string, { cluster }: VerifyFlags): Verdict {
  if (cluster === undefined) {
    throw new XPaxosError(
      'BAD_CONFIG',
      'A receipt or evidence is checked against a cluster file. Give --cluster.',
    );
  }
  const proof = given.trim().replace(/^"(.*)"$/, '$1');
  const record = ifOfKind(() => verifyReceipt(cluster, proof));
  if (record) {
    const { index, time, value } = record;
    const line = `The receipt is sound. Record ${index}, of ${formatTime(time)}, is ${formatResult(value)}`;
    return { found: { kind: 'receipt', record }, lines: [printable(line)] };
  }
  const fault = ifOfKind(() => verifyEvidence(cluster, proof));
  if (!fault)
    throw new XPaxosError('BAD_RECEIPT', 'This is neither a receipt nor evidence, or it is not whole.');
  const { replica, kind, view } = fault;
  const line = `The evidence is sound. ${replica} is proven faulty: ${kind} in view ${view}.`;
  return { found: { kind: 'evidence', fault: { replica, kind, view } }, lines: [line] };
}

async function verifyData(from: string, { cluster, machine, json }: VerifyFlags): Promise<Verdict> {
  const code = machine === undefined ? undefined : await loadMachine(machine);
  const found = await asLongJob(json, (job) => verifyCopy({ from, cluster, machine: code, ...job }));
  const { replica, replayed, records } = found;
  const lines = [
    `${replica === null ? 'The backup' : `The data of ${replica} in`} ${from} is sound.`,
    ...describeCopy(found, records),
    ...(replayed ? [] : ['Its entries were not run. Give --machine to check that your code restores it.']),
    ...(cluster === undefined
      ? ['It was checked against the cluster file in it. Give --cluster to check that too.']
      : []),
  ];
  return { found: { kind: replica === null ? 'backup' : 'data', ...found }, lines: lines.map(printable) };
}

export async function verify(subject: string, flags: VerifyFlags): Promise<void> {
  const proof = await proofIn(subject);
  const { found, lines } = proof === undefined ? await verifyData(subject, flags) : verifyProof(proof, flags);
  console.log(flags.json ? formatResult(found) : lines.join('\n'));
}
