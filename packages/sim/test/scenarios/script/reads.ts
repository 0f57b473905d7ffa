import { encodeOperation, makeRead, OperationKind, ResultKind, toCertificate } from '@xpaxos/core/internal';
import type { MessageOf } from '@xpaxos/core/internal';
import { forgeRead } from '../../../src/liars/lure.ts';
import { diary, READING } from './diary.ts';
import type { Liar } from './liar.ts';
import type { Stage } from './stage.ts';

export const TEXT = encodeOperation(OperationKind.query, 'text', undefined);

/** A read that would be answered at the end of a replica's log. */
export function batchAt(stage: Stage, replica: number, key = stage.client.publicKey): MessageOf<'reads'> {
  const { view, tip } = stage.host(replica).state!;
  const requests = [makeRead(key, [TEXT], stage.world.crypto)];
  return {
    type: 'reads',
    view,
    serial: 99,
    position: tip.position,
    time: stage.client.running.process.now(),
    requests,
  };
}

/** The liar puts a client's read to r`follower`, and if that signs for `value`, gives the client that. */
export function readThrough(
  stage: Stage,
  liar: Liar,
  follower: number,
  name: string,
  changes: object,
  value: unknown,
) {
  const stopDropping = stage.drop({ type: 'read' });
  const call = stage.submit({ ...READING, name });
  const { request } = stage.next({ type: 'read' });
  liar.tell([follower], { ...batchAt(stage, follower), requests: [request], ...changes });
  stage.wait(0.2);
  for (const { statement } of stage.sent({ from: follower, type: 'read-result' })) {
    const { reply } = forgeRead(
      stage.world.crypto,
      diary,
      request,
      [ResultKind.returned, value],
      statement.head,
    );
    const receipt = toCertificate([statement, liar.signClaim(statement)]);
    stage.send(liar.host, [stage.client], { ...reply, receipt });
  }
  stopDropping();
  return stage.finish(call);
}
