import type { Cluster, ReplicaConfig, TransportOptions, XPaxosError } from '@xpaxos/core';
import { refused, unreachable } from './dial-errors.ts';
import type { DialProblem } from './dial-errors.ts';
import { decode, encode, NONCE_BYTES, signedText } from './messages.ts';
import type { Heard, Hello, Refusal } from './messages.ts';
import type { Socket, SocketEvents } from './socket.ts';
import { afterRunningFor } from './timing.ts';

export interface HandshakeOptions extends TransportOptions {
  readonly handshakeMs: number;
}

/** Holds a socket until its other end is known, or the time is up. */
abstract class Handshake implements SocketEvents {
  protected readonly socket: Socket;
  protected readonly options: HandshakeOptions;
  private readonly stopTimer: () => void;

  constructor(socket: Socket, options: HandshakeOptions) {
    this.socket = socket;
    this.options = options;
    socket.events = this;
    this.stopTimer = afterRunningFor(options.handshakeMs, () => {
      this.closed(`no handshake within ${options.handshakeMs} ms`);
    });
  }

  protected abstract hear(message: Heard): void;
  abstract closed(cause: string): void;

  text(text: string): void {
    this.hear(decode(text));
  }

  frame(): void {
    this.hear({ kind: 'malformed' });
  }

  /** Ends the connection and reports nothing. */
  cancel(): void {
    this.release().destroy();
  }

  protected release(): Socket {
    this.stopTimer();
    this.socket.events = undefined;
    return this.socket;
  }
}

export interface DialOutcome {
  welcomed(socket: Socket): void;
  /** There is no reason if the listener only prefers a dial of its own. */
  failed(reason: XPaxosError | undefined): void;
}

/** The dialer's half. */
export class Dial extends Handshake {
  /** From here on the listener may already have opened the link. */
  proofSent = false;
  private readonly target: ReplicaConfig;
  private readonly outcome: DialOutcome;
  private readonly hello: Hello;

  constructor(socket: Socket, options: HandshakeOptions, target: ReplicaConfig, outcome: DialOutcome) {
    super(socket, options);
    this.target = target;
    this.outcome = outcome;
    this.hello = {
      kind: 'hello',
      cluster: options.cluster.id,
      role: options.replica !== undefined ? 'replica' : socket.isBrowser ? 'browser' : 'client',
      dialer: options.signer.publicKey,
      listener: target.publicKey,
      nonce: options.crypto.random(NONCE_BYTES),
    };
  }

  connected(): void {
    this.socket.sendText(encode(this.hello));
  }

  closed(cause: string): void {
    this.fail(unreachable(this.target, cause));
  }

  protected hear(message: Heard): void {
    if (message.kind === 'challenge' && !this.proofSent) this.prove(message.nonce, message.signature);
    else if (message.kind === 'welcome' && this.proofSent) this.outcome.welcomed(this.release());
    else if (message.kind === 'refuse') this.hearRefusal(message.reason);
    else this.failWith(message.kind === 'other-version' ? 'version' : 'malformed');
  }

  private prove(nonce: string, signature: string): void {
    const { crypto, signer } = this.options;
    const { binding } = this.socket;
    if (
      !crypto.verify(this.target.publicKey, signedText('listener', this.hello, nonce, binding), signature)
    ) {
      this.failWith(binding === undefined ? 'impostor' : 'intercepted');
      return;
    }
    this.proofSent = true;
    const proof = signer.sign(signedText('dialer', this.hello, nonce, binding));
    this.socket.sendText(encode({ kind: 'proof', signature: proof }));
  }

  private hearRefusal(reason: Refusal): void {
    if (reason !== 'crossed') this.failWith(reason);
    else if (this.proofSent) this.fail(undefined);
    else this.failWith('malformed');
  }

  private failWith(problem: DialProblem): void {
    this.fail(refused(this.target, problem));
  }

  private fail(reason: XPaxosError | undefined): void {
    this.cancel();
    this.outcome.failed(reason);
  }
}

export interface AnswerOutcome {
  /** Must call `welcome` or `refuse` before it returns. */
  proved(hello: Hello): void;
  /** The handshake is over, whichever way. */
  ended(): void;
}

function admits({ replicas, clients }: Cluster, { role, dialer, listener }: Hello): boolean {
  const isListed = (members: readonly { publicKey: string }[]): boolean =>
    members.some(({ publicKey }) => publicKey === dialer);
  if (role === 'replica') return dialer !== listener && isListed(replicas);
  return isListed(clients) || isListed(replicas);
}

/** The listener's half. */
export class Answer extends Handshake {
  /** Who the dialer says that it is. */
  hello: Hello | undefined;
  private nonce = '';
  private readonly outcome: AnswerOutcome;

  constructor(socket: Socket, options: HandshakeOptions, outcome: AnswerOutcome) {
    super(socket, options);
    this.outcome = outcome;
  }

  closed(): void {
    this.cancel();
  }

  welcome(): Socket {
    this.socket.sendText(encode({ kind: 'welcome' }));
    return this.release();
  }

  refuse(reason: Refusal): void {
    this.socket.sendText(encode({ kind: 'refuse', reason }));
    // The dialer hangs up once it has read why. Until then it still counts against the limits.
    const cancel = (): void => {
      this.cancel();
    };
    this.socket.events = { text: cancel, frame: cancel, closed: cancel };
    this.socket.close();
  }

  /** Makes room at once, and says why if the connection has come far enough to hear it. */
  evict(): void {
    this.socket.sendText(encode({ kind: 'refuse', reason: 'crowded' }));
    this.cancel();
  }

  protected override release(): Socket {
    this.outcome.ended();
    return super.release();
  }

  protected hear(message: Heard): void {
    if (message.kind === 'hello' && !this.hello) this.challenge(message);
    else if (message.kind === 'proof' && this.hello) this.check(this.hello, message.signature);
    else this.refuse(message.kind === 'other-version' ? 'version' : 'malformed');
  }

  private challenge(hello: Hello): void {
    const { cluster, crypto, signer } = this.options;
    if (hello.cluster !== cluster.id) this.refuse('cluster');
    else if (hello.listener !== signer.publicKey) this.refuse('listener');
    else if (!admits(cluster, hello)) this.refuse('key');
    else {
      this.hello = hello;
      this.nonce = crypto.random(NONCE_BYTES);
      const signature = signer.sign(signedText('listener', hello, this.nonce, this.socket.binding));
      this.socket.sendText(encode({ kind: 'challenge', nonce: this.nonce, signature }));
    }
  }

  private check(hello: Hello, signature: string): void {
    const text = signedText('dialer', hello, this.nonce, this.socket.binding);
    if (!this.options.crypto.verify(hello.dialer, text, signature)) this.refuse('signature');
    // The members may have changed since its hello.
    else if (admits(this.options.cluster, hello)) this.outcome.proved(hello);
    else this.refuse('key');
  }
}
