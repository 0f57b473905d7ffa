import type { Answers, Execution } from '../machine/executor.ts';
import type { PublicKey } from '../ports.ts';
import type { Notice } from '../protocol/effects.ts';
import type { ReadBatch } from '../protocol/reads.ts';
import type { Stepper } from '../protocol/inputs.ts';
import type { ClientMessage, ReplicaMessage } from '../wire/messages.ts';
import { NO_RESULTS, runningHash } from '../wire/results.ts';
import type { Verifier } from '../wire/verifier.ts';
import { BackupDesk, type BackupDeskParts } from './backup-desk.ts';
import { problemOf } from './describe.ts';
import type { Disputes } from './disputes.ts';
import type { Engine } from './engine.ts';
import { ReaderDesk } from './reader-desk.ts';
import type { ReplyDesk, Requester } from './reply-desk.ts';

export interface ServiceParts extends BackupDeskParts {
  readonly protocol: Stepper;
  readonly engine: Engine;
  readonly disputes: Disputes;
  /** For the present epoch. */
  verifier: Verifier;
  readonly replies: ReplyDesk;
}

/** Takes what clients ask of a replica, wherever they are, and sees that each gets its answer. */
export class ClientService {
  readonly readers: ReaderDesk;
  private readonly parts: ServiceParts;
  private readonly replies: ReplyDesk;
  private readonly backups: BackupDesk;

  constructor(parts: ServiceParts) {
    this.parts = parts;
    this.replies = parts.replies;
    this.backups = new BackupDesk(parts);
    this.readers = new ReaderDesk(parts.pages, () => parts.engine.executor?.history);
  }

  serve(requester: Requester, key: PublicKey, message: ClientMessage): void {
    const { verifier } = this.parts;
    const { role } = this.parts.protocol.standing;
    switch (message.type) {
      case 'request': {
        const { bundle } = message;
        const isServed = (role === 'primary' || role === 'follower') && bundle.contents.key === key;
        if (!isServed || bundle.contents.kind === 'begin' || !verifier.bundle(bundle)) return;
        this.replies.await(requester, bundle.digest);
        return this.parts.engine.input({ type: 'bundle', bundle });
      }
      case 'read': {
        const { request } = message;
        if (role !== 'primary' || request.contents.key !== key || !verifier.isAdmissible(request)) return;
        this.replies.await(requester, request.digest);
        return this.parts.engine.input({ type: 'read', request });
      }
      case 'want-page':
        return this.readers.wantPage(requester, message);
      case 'want-news':
        return this.readers.wantNews(requester, message.above);
      case 'want-backup':
        return verifier.roster.callerOf(key)?.role === 'admin'
          ? this.backups.serve(requester, message, verifier.roster.cluster.windowBytes)
          : requester.reply({ type: 'backup-part', id: message.id, part: undefined });
      case 'status-request':
        if (message.pardon) this.parts.engine.input({ type: 'pardon', pardon: message.pardon });
        return requester.reply(this.status(message.id));
    }
  }

  readAnswered(batch: ReadBatch, answers: Answers): void {
    const digest = runningHash(this.parts.verifier.crypto, NO_RESULTS, batch.head, answers.tree.root);
    this.replies.readEvaluated(batch, answers);
    this.parts.engine.input({ type: 'evaluated', batch, digest });
  }

  applied(execution: Execution): void {
    this.replies.applied(execution);
    if (execution.ranCommands) this.readers.changed(execution.entry.position);
  }

  notice(notice: Notice): void {
    if (notice.type === 'epoch') this.parts.verifier = notice.verifier;
    else if (notice.type === 'receipt') this.replies.receipted(notice.receipt);
    else if (notice.type === 'refused') this.replies.refused(notice.request);
    else if (notice.type === 'read-closed') this.replies.readClosed(notice.batch, notice.receipt);
  }

  forget(requester: Requester): void {
    this.replies.forget(requester);
    this.readers.forget(requester);
    this.backups.forget(requester);
  }

  private status(id: number): ReplicaMessage {
    const { epoch, view, log } = this.parts.journal.state;
    const { role } = this.parts.protocol.standing;
    const applied = this.parts.engine.appliedPosition;
    const problem = problemOf(this.parts.protocol.standing) ?? this.parts.disputes.finding?.message;
    return {
      type: 'status',
      id,
      epoch,
      view,
      role,
      applied,
      head: log.at(applied)?.head,
      problem,
      machine: this.parts.engine.machineStatus,
      ...this.parts.protocol.durableFaults,
    };
  }
}
