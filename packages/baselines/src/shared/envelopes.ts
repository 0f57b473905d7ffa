import type { Crypto } from '@xpaxos/core';
import { codec } from '@xpaxos/core/internal';
import type { Macs } from './macs.ts';
import { message, type Message } from './messages.ts';

/** It stands where the runtime's own frames have their version. */
const MARKER = 0;
const envelope = codec.struct({ marker: codec.count, message, tags: codec.text(128) });

export function isEnvelope(frame: Uint8Array): boolean {
  return frame[1] === MARKER;
}

/** Puts the baselines' messages into frames and takes them out, with MACs if it is given any. */
export class Envelopes {
  private readonly crypto: Crypto;
  private readonly macs: Macs | undefined;

  constructor(crypto: Crypto, macs: Macs | undefined) {
    this.crypto = crypto;
    this.macs = macs;
  }

  toReplicas(sent: Message): Uint8Array {
    return this.close(sent, this.macs?.forReplicas(this.textOf(sent)));
  }

  toClient(client: string, sent: Message): Uint8Array {
    return this.close(sent, this.macs?.forClient(client, this.textOf(sent)));
  }

  /** Gives undefined for a frame that is malformed or forged. */
  open(sender: string, frame: Uint8Array): Message | undefined {
    const opened = codec.unlessMalformed(() => codec.decode(envelope, frame, this.crypto));
    if (!opened || this.macs?.isFrom(sender, this.textOf(opened.message), opened.tags) === false)
      return undefined;
    return opened.message;
  }

  private close(sent: Message, tags = ''): Uint8Array {
    return codec.encode(envelope, { marker: MARKER, message: sent, tags });
  }

  /** A MAC covers payloads through their digests, so that each is hashed once. */
  private textOf(covered: Message): string {
    if (covered.type === 'propose') return `propose ${covered.view} ${covered.entry.head}`;
    if (covered.type !== 'answer') return JSON.stringify(message.write(covered));
    const { view, point, bundle, answer } = covered;
    return `answer ${view} ${point.position} ${point.head} ${bundle} ${this.crypto.hash(answer)}`;
  }
}
