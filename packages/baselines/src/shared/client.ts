import type { Crypto, Link } from '@xpaxos/core';
import { answer, codec, NO_RESULTS, RemoteClient, samePoint, Verifier } from '@xpaxos/core/internal';
import type { Bundle, ClientMessage, ClientOptions, ReplicaIndex } from '@xpaxos/core/internal';
import { isEnvelope, type Envelopes } from './envelopes.ts';
import { ADDRESS_DIGITS, type MessageOf } from './messages.ts';
import { asReceipt } from './unsigned.ts';

type Answer = MessageOf<'answer'>;

/** Well above what a client keeps in flight. Late answers to settled bundles fall out at this bound. */
const MAX_REMEMBERED_BUNDLES = 256;

function agree(a: Answer, b: Answer): boolean {
  if (!samePoint(a.point, b.point) || a.answer.length !== b.answer.length) return false;
  for (let at = 0; at < a.answer.length; at++) if (a.answer[at] !== b.answer[at]) return false;
  return true;
}

/** XPaxos's client, which here believes an answer once `needed` replicas have given it. */
export class BaselineClient extends RemoteClient {
  private readonly envelopes: Envelopes;
  private readonly needed: number;
  private readonly listening: Uint8Array;
  private readonly sent = new WeakSet<Bundle>();
  /** By bundle: each replica's latest. */
  private readonly answers = new Map<string, Map<ReplicaIndex, Answer>>();

  constructor(options: Omit<ClientOptions, 'send'>, envelopes: Envelopes, needed: number) {
    const { roster, crypto } = options.verifier;
    const address = crypto.random(ADDRESS_DIGITS / 2);
    // The nonce of each session begins with the address.
    const addressing: Crypto = {
      ...crypto,
      random: (bytes) => (address + crypto.random(bytes)).slice(0, 2 * bytes),
    };
    super({ ...options, verifier: new Verifier(roster, addressing) });
    this.envelopes = envelopes;
    this.needed = needed;
    this.listening = envelopes.toReplicas({ type: 'listen', address });
  }

  override opened(link: Link): void {
    link.send(this.listening);
    super.opened(link);
  }

  override received(link: Link, frame: Uint8Array): void {
    if (!isEnvelope(frame)) return super.received(link, frame);
    const message = this.envelopes.open(link.peer, frame);
    if (message?.type === 'answer') this.count(link.replica!, message);
  }

  /** No baseline has a way round the log, so queries are sent through it. */
  protected override send(to: readonly ReplicaIndex[], message: ClientMessage): void {
    if (message.type === 'request') {
      // A bundle that is sent again may have gone unanswered because its replicas never heard the address.
      if (this.sent.has(message.bundle))
        for (const replica of to) this.links.get(replica)?.send(this.listening);
      this.sent.add(message.bundle);
    }
    if (message.type !== 'read') return super.send(to, message);
    const { core } = this;
    core.options.clock.defer(() => core.receive(0, { type: 'read-failed', request: message.request.digest }));
  }

  private count(from: ReplicaIndex, given: Answer): void {
    const { answers, core } = this;
    const { bundle, point } = given;
    const known = answers.get(bundle) ?? new Map<ReplicaIndex, Answer>();
    answers.set(bundle, known.set(from, given));
    if (answers.size > MAX_REMEMBERED_BUNDLES) answers.delete(answers.keys().next().value!);
    const views = [...known.values()].flatMap((other) =>
      other === given || agree(given, other) ? other.view : [],
    );
    if (views.length < this.needed) return;
    answers.delete(bundle);
    const { roster, crypto } = core.options.verifier;
    const receipt = asReceipt(roster, Math.min(...views), point);
    const reply = { bundle, answer: given.answer, path: [], previous: NO_RESULTS, receipt };
    core.receiveChecked(reply, codec.decode(answer, given.answer, crypto));
  }
}
