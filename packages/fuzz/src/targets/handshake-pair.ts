import { DEFAULT_SETTINGS, type Cluster, type Signer } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { Answer, Dial, type HandshakeOptions } from '../../../transport-ws/src/links/handshake.ts';
import type { Socket, SocketEvents } from '../../../transport-ws/src/links/socket.ts';

export type Half = 'dial' | 'answer';

/** All that decides what the two halves say to each other. */
export interface Session {
  /** `listener` is the listener's own key as a client, which is where a reflection could work. */
  readonly dialer: 'listener' | 'replica' | 'client' | 'browser' | 'stranger';
  /** The half that claims a listed key, but signs with another. */
  readonly impostor: Half | undefined;
  /** Stands for the TLS connection, if there is one. */
  readonly binding: string | undefined;
  readonly nonceSeed: number;
}

const keyOf = (name: string): Signer => nativeCrypto.signer(nativeCrypto.hash(name));
const KEYS = {
  listener: keyOf('r0'),
  replica: keyOf('r1'),
  client: keyOf('client'),
  stranger: keyOf('stranger'),
};
const CLUSTER: Cluster = {
  ...DEFAULT_SETTINGS,
  version: 1,
  id: 'c'.repeat(32),
  replicas: [KEYS.listener, KEYS.replica, keyOf('r2')].map(({ publicKey }, index) => ({
    id: `r${index}`,
    address: `r${index}:1`,
    publicKey,
  })),
  clients: [{ id: 'client', role: 'client', publicKey: KEYS.client.publicKey }],
};

/** One real half, on a socket that only records. */
export class MockEnd implements Socket {
  events: SocketEvents | undefined;
  readonly bufferedBytes = 0;
  readonly binding: string | undefined;
  readonly isBrowser: boolean;
  readonly sent: string[] = [];
  /** What the half told its owner. */
  readonly outcomes: string[] = [];

  constructor(half: Half, { dialer, impostor, binding, nonceSeed }: Session) {
    this.isBrowser = half === 'dial' && dialer === 'browser';
    this.binding = this.isBrowser ? undefined : binding;
    const key = KEYS[half === 'answer' ? 'listener' : dialer === 'browser' ? 'client' : dialer];
    const options: HandshakeOptions = {
      cluster: CLUSTER,
      crypto: {
        ...nativeCrypto,
        random: (bytes) => nativeCrypto.hash(`${half} ${nonceSeed}`).slice(0, 2 * bytes),
      },
      signer: {
        publicKey: key.publicKey,
        sign: (text) => (impostor === half ? KEYS.stranger : key).sign(text),
      },
      replica: half === 'answer' ? 0 : dialer === 'replica' ? 1 : undefined,
      maxFrameBytes: 2 ** 20,
      handshakeMs: 60_000,
    };
    if (half === 'dial') this.dial(options);
    else this.answer(options);
  }

  sendText(text: string): void {
    this.sent.push(text);
  }

  sendFrame(): void {
    throw new Error('A handshake sent a frame.');
  }

  trust(): void {
    throw new Error('A handshake trusted its socket, which only a link may do.');
  }

  close(): void {
    this.outcomes.push('closed');
  }

  destroy(): void {
    this.outcomes.push('destroyed');
  }

  private dial(options: HandshakeOptions): void {
    new Dial(this, options, CLUSTER.replicas[0]!, {
      welcomed: () => this.outcomes.push('opened'),
      failed: (reason) => this.outcomes.push(reason?.code ?? 'crossed'),
    }).connected();
  }

  private answer(options: HandshakeOptions): void {
    const answer: Answer = new Answer(this, options, {
      proved: () => {
        this.outcomes.push('opened');
        answer.welcome();
      },
      ended: () => this.outcomes.push('ended'),
    });
  }
}

/** Runs the halves against each other, and gives the lines that each heard. */
export function converse(session: Session): Record<Half, string[]> {
  const [dial, answer] = [new MockEnd('dial', session), new MockEnd('answer', session)];
  for (let turn = 0; turn < dial.sent.length; turn++) {
    answer.events?.text(dial.sent[turn]!);
    if (turn < answer.sent.length) dial.events?.text(answer.sent[turn]!);
  }
  for (const end of [dial, answer]) end.events?.closed('the conversation is over');
  return { dial: answer.sent, answer: dial.sent };
}
