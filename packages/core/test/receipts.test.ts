import { expect, test } from 'vitest';
import { checkReceipt, toReceipt } from '../src/api/records.ts';
import { logMachine, PROOF_MARK } from '../src/machine/log-machine.ts';
import { encodeResult, ResultKind } from '../src/machine/operations.ts';
import { encode } from '../src/wire/codec.ts';
import { answer, leafHash, NO_RESULTS, runningHash } from '../src/wire/results.ts';
import { toCertificate } from '../src/wire/statement.ts';
import { encodeValue } from '../src/wire/values.ts';
import { clusterOf, crypto } from './fixtures.ts';

const { roster, verifier, replicaKeys } = clusterOf(3);
const PROOF = [PROOF_MARK, 7, 1000, encodeValue('paid')];

function check({ name = logMachine.name, value = PROOF as unknown, kind = 'READ', signers = [0, 1] }) {
  const results = new Uint8Array(encodeResult([ResultKind.returned, value]));
  const encoded = encode(answer, { type: 'executed', machine: { name, version: 1 }, count: 1, results });
  const head = crypto.hash('head');
  const digest = runningHash(crypto, NO_RESULTS, head, leafHash(crypto, head, encoded));
  const claim = { kind, view: 1, position: 5, head, digest, startView: 0 };
  const receipt = toCertificate(signers.map((signer) => verifier.sign(replicaKeys[signer], signer, claim)));
  const reply = { bundle: head, answer: encoded, path: [], previous: NO_RESULTS, receipt };
  return checkReceipt(roster.cluster, crypto, toReceipt(reply, roster));
}

test.each(['READ', 'RESULT'])('a whole group that signs %s on a proof proves its record', (kind) => {
  expect(check({ kind })).toMatchObject({ index: 7, time: 1000, value: 'paid' });
});

test.each([
  ['a value that another machine stored', { name: 'kv', kind: 'RESULT' }],
  ['another result of the log', { value: { index: 7, time: 1000, value: PROOF } }],
  ['one signer twice', { signers: [0, 0] }],
  ['signers of no one view', { signers: [0, 2] }],
  ['statements that vouch for no result', { kind: 'COMMIT' }],
])('%s proves no record', (_, changes) => {
  expect(() => check(changes)).toThrow(expect.objectContaining({ code: 'BAD_RECEIPT' }));
});
