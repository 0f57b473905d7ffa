import { decode } from '../wire/codec.ts';
import type { MessageOf } from '../wire/messages.ts';
import { answer, leafHash, rootOf, runningHash, type Answer } from '../wire/results.ts';
import type { Verifier } from '../wire/verifier.ts';

export type Reply = Omit<MessageOf<'reply'>, 'type'>;

export function isRead({ receipt }: Reply): boolean {
  return receipt.statements[0]!.kind === 'READ';
}

/** The answer in a reply, if every member of one view has signed for it. */
export function certifiedAnswer(verifier: Verifier, reply: Reply): Answer | undefined {
  const { crypto } = verifier;
  const { receipt } = reply;
  const root = rootOf(crypto, leafHash(crypto, reply.bundle, reply.answer), reply.path);
  if (runningHash(crypto, reply.previous, receipt.head, root) !== receipt.digest) return undefined;
  if (!(isRead(reply) ? verifier.readReceipt(receipt) : verifier.receipt(receipt))) return undefined;
  return decode(answer, reply.answer, crypto);
}
