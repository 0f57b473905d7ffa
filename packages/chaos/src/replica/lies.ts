import type { Crypto } from '@xpaxos/core';
import { isRead, makeEntry, makeReport, parentOf } from '@xpaxos/core/internal';
import type { Claim, Message, Statement } from '@xpaxos/core/internal';
import { numbersOf, pair } from '@xpaxos/sim/checkers/chain';
import type { Random } from '@xpaxos/sim/world/random';
import { REPLICAS } from '../settings.ts';
import { forgeReply } from './forged-reply.ts';

export interface Means {
  readonly crypto: Crypto;
  readonly random: Random;
  /** Its index in the present epoch. */
  readonly self: () => number;
  /** With the liar's own key, the only one that it has. */
  readonly sign: (claim: Claim) => Statement;
}

/** The messages to send in place of one, or undefined to let it pass. `to` is undefined for a client. */
export type Rewrite = (message: Message, to: number | undefined) => readonly Message[] | undefined;

export function offByOne(result: string): string {
  const [length, last] = numbersOf(result);
  return pair(length + 1, last);
}

/** Shows the two followers different entries, as primary, and different votes, as follower. */
function equivocation({ crypto, random, sign }: Means): Rewrite {
  return (message) => {
    if (!random.chance(0.3)) return undefined;
    if (message.type === 'statement' && message.statement.kind === 'COMMIT') {
      return [message, { ...message, statement: sign({ ...message.statement, head: random.hex(32) }) }];
    }
    if (message.type !== 'prepare') return undefined;
    const { time, bundles } = message.entry;
    const entry = makeEntry(crypto, parentOf(message.entry), time + 1, bundles.slice(1).reverse());
    const lie: Message = { ...message, entry, prepare: sign({ ...message.prepare, head: entry.head }) };
    return random.pick([[lie], [lie, message]]);
  };
}

/** Denies entries that it signed for. It also withholds results, to bring about the view changes. */
function falseReports({ crypto, random, self, sign }: Means): Rewrite {
  return (message) => {
    if (message.type === 'statement' && message.statement.kind === 'RESULT') return [];
    if (message.type !== 'report' || message.report.header.signer !== self()) return undefined;
    const { report } = message;
    const denied = random.pick([
      {},
      { certificate: undefined },
      { certificate: undefined, start: undefined },
    ]);
    return [
      {
        ...message,
        report: makeReport(crypto, report.header.view, { ...report, ...denied, tail: [] }, sign),
      },
    ];
  };
}

/** The true reply follows the false one, so that the liar keeps its place. */
function falseReplies(means: Means): Rewrite {
  return (message) => {
    if (message.type !== 'reply' || isRead(message)) return undefined;
    const forged = forgeReply(message, offByOne, means);
    return forged && [forged, message];
  };
}

/** Answers readers with a state of the past, and asks followers to sign for one. */
function staleReads(means: Means): Rewrite {
  const { random } = means;
  let earliest: string | undefined;
  return (message) => {
    if (message.type === 'reads' && random.chance(0.2)) {
      return [{ ...message, position: Math.max(0, message.position - random.integer(1, 20)) }];
    }
    if (message.type !== 'reply' || !isRead(message)) return undefined;
    const forged = forgeReply(message, (result) => (earliest ??= result), means);
    return forged && [forged, message];
  };
}

function withheldMessages({ random }: Means): Rewrite {
  const shunned = random.shuffled([...REPLICAS, undefined]).slice(0, random.integer(2, 5));
  const rate = random.pick([0.1, 0.5, 1]);
  // With its heartbeats it still looks well.
  return ({ type }, to) =>
    type !== 'heartbeat' && shunned.includes(to) && random.chance(rate) ? [] : undefined;
}

function changedMessages({ random, sign }: Means): Rewrite {
  const change = (message: Message): Message | undefined => {
    switch (message.type) {
      case 'statement': {
        const { statement } = message;
        const changes = random.pick([{ digest: random.hex(32) }, { position: statement.position + 1 }]);
        return { ...message, statement: sign({ ...statement, ...changes }) };
      }
      case 'read-result':
        return { ...message, statement: sign({ ...message.statement, digest: random.hex(32) }) };
      case 'heartbeat':
        return { ...message, receipted: random.integer(0, 2 * message.receipted), view: message.view + 1 };
      case 'collected':
        return { ...message, reports: [], time: message.time + 3_600_000 };
      case 'entries':
        return { ...message, entries: message.entries.slice(1).reverse() };
      case 'chunk':
        return { ...message, chunk: message.chunk?.toReversed() };
      default:
        return undefined;
    }
  };
  return (message) => {
    const changed = random.chance(0.3) ? change(message) : undefined;
    return changed && random.pick([[changed], [changed, message]]);
  };
}

export const REWRITES = {
  equivocation,
  'false reports': falseReports,
  'false replies': falseReplies,
  'stale reads': staleReads,
  'withheld messages': withheldMessages,
  'changed messages': changedMessages,
} satisfies Record<string, (means: Means) => Rewrite>;

/** Wrong results come from the machine, so the replica itself signs for them. */
export type LieName = keyof typeof REWRITES | 'wrong results';
