import type { XPaxosError } from '../errors.ts';
import { logEvent } from '../log-events.ts';
import type { Link, LinkEvents, Logger, Transport } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import {
  decodeMessage,
  encodeMessage,
  isForClient,
  type ClientMessage,
  type MessageOf,
} from '../wire/messages.ts';
import { wireMismatch } from '../wire/wire-version.ts';
import { ClientCore, type ClientOptions } from './client-core.ts';

/** Repeats are not piled onto a replica that has stopped reading. */
const BUFFERED_WINDOWS_PER_LINK = 3;

export interface RemoteOptions extends Omit<ClientOptions, 'send'> {
  /** For the transport. */
  readonly membersChanged?: Transport['update'];
  readonly logger?: Logger | undefined;
}

/** A client that has links of its own. It follows the cluster from epoch to epoch. */
export class RemoteClient implements LinkEvents {
  readonly core: ClientCore;
  protected readonly links = new Map<ReplicaIndex, Link>();
  /** Those whose other end is known to speak this wire version. */
  private readonly understood = new WeakSet<Link>();
  private readonly membersChanged: RemoteOptions['membersChanged'];
  private readonly logger: Logger | undefined;

  constructor(options: RemoteOptions) {
    this.core = new ClientCore({ ...options, send: (to, message) => this.send(to, message) });
    this.membersChanged = options.membersChanged;
    this.logger = options.logger;
  }

  opened(link: Link): void {
    const replica = this.seat(link);
    if (replica !== undefined) this.core.linkUp(replica);
  }

  received(link: Link, frame: Uint8Array): void {
    const { crypto, roster } = this.core.options.verifier;
    const message = decodeMessage(frame, crypto);
    const from = roster.indexOf(link.peer);
    if (from === undefined) return;
    if (message) this.understood.add(link);
    const mismatch = !this.understood.has(link) && wireMismatch(frame, roster.nameOf(from));
    if (mismatch) this.unreachable(from, mismatch);
    if (!message || !isForClient(message)) return;
    if (message.type === 'epochs') return this.follow(message);
    if (message.type === 'hello' && message.fingerprint === roster.fingerprint)
      this.askUpTo([from], message.epoch);
    this.core.receive(from, message);
  }

  drained(): void {
    // Nothing queues here.
  }

  closed(link: Link): void {
    const replica = this.core.options.verifier.roster.indexOf(link.peer);
    if (replica === undefined) return;
    this.links.delete(replica);
    this.core.linkDown(replica, undefined);
  }

  unreachable(replica: ReplicaIndex, reason: XPaxosError): void {
    const { code, message } = reason;
    const peer = this.core.options.verifier.roster.nameOf(replica);
    if (this.core.router.problemWith(replica)?.message !== message)
      logEvent(this.logger, 'peer_unreachable', message, { peer, code });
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

  private seat(link: Link): ReplicaIndex | undefined {
    const replica = this.core.options.verifier.roster.indexOf(link.peer);
    if (replica === undefined) link.close();
    else this.links.set(replica, link);
    return replica;
  }

  private follow({ successions }: MessageOf<'epochs'>): void {
    const known = this.core.options.verifier;
    const verifier = known.follow(successions);
    if (verifier === known || this.core.closedBy) return;
    this.membersChanged?.({ cluster: verifier.roster.cluster, replica: undefined });
    const links = [...this.links.values()];
    this.core.options.verifier = verifier;
    this.links.clear();
    for (const link of links) this.seat(link);
    this.core.enterEpoch(verifier);
    // What they said of a view in this epoch has been dropped, and asking has them say it again.
    this.askUpTo([...this.links.keys()], Infinity);
  }

  private askUpTo(replicas: readonly ReplicaIndex[], epoch: number): void {
    const after = this.core.options.verifier.roster.epoch;
    if (epoch > after) this.send(replicas, { type: 'want-epochs', after });
  }
}
