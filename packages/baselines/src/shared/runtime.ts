import type { Link } from '@xpaxos/core';
import { ReplicaRuntime, ReplyDesk } from '@xpaxos/core/internal';
import type { Execution, Requester, RuntimeOptions, Stepper } from '@xpaxos/core/internal';
import { isEnvelope } from './envelopes.ts';
import { ADDRESS_DIGITS } from './messages.ts';
import type { Seat } from './seat.ts';

interface Listener extends Requester {
  readonly outbox: { send(frame: Uint8Array): void };
}

/** Answers as soon as an entry is applied, also to clients that sent their bundles to another replica. */
class AnswerDesk extends ReplyDesk {
  private readonly seat: Seat;
  private readonly onlyLeaderAnswers: boolean;
  /** By key and address, since clients may share a key. */
  private readonly listeners = new Map<string, Listener>();

  constructor(seat: Seat, onlyLeaderAnswers: boolean) {
    super();
    this.seat = seat;
    this.onlyLeaderAnswers = onlyLeaderAnswers;
  }

  listen(listener: Listener, key: string, frame: Uint8Array): void {
    const message = this.seat.envelopes.open(key, frame);
    if (message?.type === 'listen') this.listeners.set(key + message.address, listener);
  }

  override await(): void {
    // Who asked makes no difference here.
  }

  override forget(requester: Requester): void {
    for (const [name, listener] of this.listeners) if (listener === requester) this.listeners.delete(name);
  }

  override applied({ entry, answers }: Execution): void {
    const { envelopes, isLeader, state } = this.seat;
    if (this.onlyLeaderAnswers && !isLeader) return;
    const view = Math.max(1, state.startView);
    for (const [index, { contents, digest: bundle }] of entry.bundles.entries()) {
      const { key, nonce } = contents;
      this.listeners
        .get(key + nonce.slice(0, ADDRESS_DIGITS))
        ?.outbox.send(
          envelopes.toClient(key, { type: 'answer', view, point: entry, bundle, answer: answers[index]! }),
        );
    }
  }
}

/** XPaxos's runtime around another protocol. */
export class BaselineRuntime extends ReplicaRuntime {
  private readonly desk: AnswerDesk;

  constructor(options: RuntimeOptions, protocol: Stepper, seat: Seat, onlyLeaderAnswers: boolean) {
    const desk = new AnswerDesk(seat, onlyLeaderAnswers);
    super(options, protocol, desk);
    this.desk = desk;
    this.links.intercept = (link, frame): boolean => {
      if (isEnvelope(frame)) this.receiveEnvelope(link, frame);
      return isEnvelope(frame);
    };
  }

  private receiveEnvelope(link: Link, frame: Uint8Array): void {
    const line = this.switchboard.lineOf(link);
    if (!line || line.mismatch) return;
    this.engine.guard(() => {
      if (link.replica === undefined) this.desk.listen(line, link.peer, frame);
      else this.engine.input({ type: 'frame', from: link.replica, frame });
    });
  }
}
