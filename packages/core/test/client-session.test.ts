import { expect, test } from 'vitest';
import { batchLimitsOf, CallQueue } from '../src/client/call-queue.ts';
import { Session } from '../src/client/session.ts';
import { encodeOperation, OperationKind } from '../src/machine/operations.ts';
import { Verifier } from '../src/wire/verifier.ts';
import { clusterOf, crypto } from './fixtures.ts';

// While a bundle is taken as deferred, it goes to the primary alone and its answer is not awaited.
test('a replayed deferral does not take a bundle out of its wait, and a later one does', () => {
  const { roster, clientKeys } = clusterOf(3);
  const session = new Session(clientKeys[0], new Verifier(roster, crypto), batchLimitsOf(roster.cluster));
  const queue = new CallQueue();
  queue.push({ operation: encodeOperation(OperationKind.command, 'add', 1), needsLog: true });
  const answer = ({ digest }, position, answer) =>
    session.settle({ bundle: digest, receipt: { position } }, answer);
  answer(session.nextBundle(queue), 1, { type: 'opened', session: '1.0' });

  const bundle = session.nextBundle(queue);
  answer(bundle, 2, { type: 'deferred' });
  expect(session.nextBundle(queue).digest).toBe(bundle.digest);
  answer(bundle, 2, { type: 'deferred' });
  expect(session.awaits(bundle.digest)).toBe(true);
  answer(bundle, 3, { type: 'deferred' });
  expect(session.awaits(bundle.digest)).toBe(false);
});

test.each([
  [200, 1024, 1, 0],
  [1000, 1024, 3, 0],
  [4000, 1024, 3, 0],
  [6100, 1024, 4, 36],
  [4000, 16, 2, 0],
])('%i calls of %i bytes leave in %i bundles, and %i wait', (calls, bytes, bundles, waiting) => {
  const { roster, clientKeys } = clusterOf(3, { windowBytes: 6 * 2 ** 20, maxOperationBytes: 5 * 2 ** 20 });
  const session = new Session(clientKeys[0], new Verifier(roster, crypto), batchLimitsOf(roster.cluster));
  const queue = new CallQueue();
  const operation = encodeOperation(OperationKind.command, 'append', new Uint8Array(bytes));
  for (let call = 0; call < calls; call++) queue.push({ operation, needsLog: true });
  session.settle({ bundle: session.nextBundle(queue).digest }, { type: 'opened', session: '1.0' });
  while (session.nextBundle(queue));
  expect([session.unanswered.length, queue.length]).toEqual([bundles, waiting]);
});
