import { decode, decodeResults, encode, encodeResult, answer, ResultKind } from '@xpaxos/core/internal';
import { leafHash, rootOf, runningHash, toCertificate, type MessageOf } from '@xpaxos/core/internal';
import type { Means } from './lies.ts';

type Reply = MessageOf<'reply'>;

/** The reply with other results, under its true receipt or one that only the liar signed. */
export function forgeReply(
  reply: Reply,
  falsify: (result: string) => string,
  means: Means,
): Reply | undefined {
  const { crypto, random, sign } = means;
  const given = decode(answer, reply.answer, crypto);
  if (given.type !== 'executed') return undefined;
  const results = decodeResults(given.results).map((result) => {
    const [kind, value] = result;
    const isText = kind === ResultKind.returned && typeof value === 'string';
    return Buffer.from(encodeResult(isText ? [kind, falsify(value)] : result));
  });
  const forged = encode(answer, { ...given, results: Buffer.concat(results) });
  if (random.chance(0.5)) return { ...reply, answer: forged };
  const root = rootOf(crypto, leafHash(crypto, reply.bundle, forged), reply.path);
  const digest = runningHash(crypto, reply.previous, reply.receipt.head, root);
  const receipt = toCertificate([sign({ ...reply.receipt.statements[0]!, digest })]);
  return { ...reply, answer: forged, receipt };
}
