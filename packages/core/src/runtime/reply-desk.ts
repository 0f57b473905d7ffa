import type { Answers, Execution } from '../machine/executor.ts';
import type { Hash } from '../ports.ts';
import type { ReadBatch } from '../protocol/reads.ts';
import type { MessageOf, ReplicaMessage } from '../wire/messages.ts';
import { NO_RESULTS } from '../wire/results.ts';
import type { Receipt } from '../wire/statement.ts';

/** Where a client's replies go: its own link, a peer's link, or straight into this process. */
export interface Requester {
  /** It has not yet taken what it was sent. */
  readonly isBehind: boolean;
  reply(message: ReplicaMessage): void;
}

/** Well above what a client keeps in flight. */
const MAX_AWAITED_PER_REQUESTER = 256;
const MAX_UNRECEIPTED_ENTRIES = 256;

interface Unreceipted {
  readonly digest: Hash;
  readonly replies: readonly Omit<MessageOf<'reply'>, 'type' | 'receipt'>[];
}

/** Remembers who waits for which bundle or read, and answers once that has a receipt. */
export class ReplyDesk {
  private readonly waiters = new Map<Hash, Requester>();
  private readonly awaited = new Map<Requester, Set<Hash>>();
  private readonly unreceipted = new Map<number, Unreceipted>();
  private readonly evaluated = new WeakMap<ReadBatch, Answers>();

  /** Only the holder of a bundle's key may ask, so the latest to ask is the one that waits. */
  await(requester: Requester, bundle: Hash): void {
    this.release(bundle);
    const bundles = this.awaited.get(requester) ?? new Set<Hash>();
    if (bundles.size >= MAX_AWAITED_PER_REQUESTER) this.release(bundles.values().next().value!);
    this.awaited.set(requester, bundles.add(bundle));
    this.waiters.set(bundle, requester);
  }

  forget(requester: Requester): void {
    for (const bundle of this.awaited.get(requester) ?? []) this.waiters.delete(bundle);
    this.awaited.delete(requester);
  }

  applied({ entry, answers, tree, previous, digest }: Execution): void {
    const replies = entry.bundles.flatMap(({ digest: bundle }, index) =>
      this.waiters.has(bundle) ? { bundle, answer: answers[index]!, path: tree.path(index), previous } : [],
    );
    if (replies.length > 0) this.unreceipted.set(entry.position, { digest, replies });
    if (this.unreceipted.size > MAX_UNRECEIPTED_ENTRIES)
      this.unreceipted.delete(this.unreceipted.keys().next().value!);
  }

  /** An entry that a view inherited gets no receipt of its own. Its clients ask again. */
  receipted(receipt: Receipt): void {
    for (const [position, { digest, replies }] of this.unreceipted) {
      if (position > receipt.position) return;
      this.unreceipted.delete(position);
      if (position < receipt.position || digest !== receipt.digest) continue;
      for (const reply of replies) {
        this.waiters.get(reply.bundle)?.reply({ type: 'reply', ...reply, receipt });
        this.release(reply.bundle);
      }
    }
  }

  refused(request: Hash): void {
    this.waiters.get(request)?.reply({ type: 'busy' });
  }

  readEvaluated(batch: ReadBatch, answers: Answers): void {
    this.evaluated.set(batch, answers);
  }

  readClosed(batch: ReadBatch, receipt: Receipt | undefined): void {
    const { answers, tree } = this.evaluated.get(batch)!;
    for (const [index, { digest }] of batch.requests.entries()) {
      const proof = { answer: answers[index]!, path: tree.path(index), previous: NO_RESULTS };
      this.waiters
        .get(digest)
        ?.reply(
          receipt
            ? { type: 'reply', bundle: digest, ...proof, receipt }
            : { type: 'read-failed', request: digest },
        );
      this.release(digest);
    }
  }

  private release(bundle: Hash): void {
    const requester = this.waiters.get(bundle);
    if (!requester) return;
    this.waiters.delete(bundle);
    this.awaited.get(requester)?.delete(bundle);
  }
}
