import type { XPaxosError } from '../errors.ts';
import type { Link, LinkEvents } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { decodeMessage, encodeMessage, isForClient, type ClientMessage } from '../wire/messages.ts';
import { ClientCore, type ClientOptions } from './client-core.ts';

/** Repeats are not piled onto a replica that has stopped reading. */
const BUFFERED_WINDOWS_PER_LINK = 3;

/** A client that has links of its own. */
export class RemoteClient implements LinkEvents {
  readonly core: ClientCore;
  protected readonly links = new Map<ReplicaIndex, Link>();

  constructor(options: Omit<ClientOptions, 'send'>) {
    this.core = new ClientCore({ ...options, send: (to, message) => this.send(to, message) });
  }

  opened(link: Link): void {
    this.links.set(link.replica!, link);
    this.core.linkUp(link.replica!);
  }

  received(link: Link, frame: Uint8Array): void {
    const message = decodeMessage(frame, this.core.options.verifier.crypto);
    if (message && isForClient(message)) this.core.receive(link.replica!, message);
  }

  drained(): void {
    // Nothing queues here.
  }

  closed(link: Link): void {
    this.links.delete(link.replica!);
    this.core.linkDown(link.replica!, undefined);
  }

  unreachable(replica: ReplicaIndex, reason: XPaxosError): void {
    this.core.linkDown(replica, reason);
  }

  protected send(to: readonly ReplicaIndex[], message: ClientMessage): void {
    const maxBuffered = BUFFERED_WINDOWS_PER_LINK * this.core.options.verifier.roster.cluster.windowBytes;
    const frame = encodeMessage(message);
    for (const replica of to) {
      const link = this.links.get(replica);
      if (link && link.bufferedBytes < maxBuffered) link.send(frame);
    }
  }
}
