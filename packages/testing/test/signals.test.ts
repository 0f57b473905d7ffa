import { expect, test } from 'vitest';
import { connect, openReplica } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { decodeMessage } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { counter } from '@xpaxos/examples';
import { closing, overriding } from './support.ts';

test('status, pardon and upgrade end on their signal, at whichever step they are', async () => {
  const cluster = memoryCluster({ replicas: 1 });
  await closing(openReplica({ ...cluster.replica('r0'), machine: counter }));
  const options = cluster.client('admin');
  let intercept = () => false;
  const transport = overriding(options.transport, {
    start: (wiring, events) => {
      const received = (link, frame) =>
        intercept(decodeMessage(frame, nativeCrypto)) || events.received(link, frame);
      return options.transport.start(wiring, overriding(events, { received }));
    },
  });
  const admin = await closing(connect({ ...options, transport }));
  await admin.ready();
  /** Aborts in place of the replica's status of that number, or else at once. */
  const aborting = (call, number) => {
    const stop = new AbortController();
    intercept = ({ type }) => type === 'status' && --number === 0 && !stop.abort();
    const calling = call({ signal: stop.signal, timeoutMs: 600_000 });
    if (number === 0) stop.abort();
    return expect(calling).rejects;
  };

  const pardon = (given) => admin.pardon('r0', given);
  for (const call of [(given) => admin.status(given), pardon, admin.upgrade]) {
    for (const number of [1, 0])
      await aborting(call, number).toMatchObject({ code: 'ABORTED', outcome: 'not-applied' });
    await admin.ready();
  }
  await aborting(pardon, 2).toMatchObject({ code: 'ABORTED', outcome: 'unknown' });
  expect(await admin.status({ signal: new AbortController().signal })).toMatchObject({ canCommit: true });
});
