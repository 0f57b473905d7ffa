import { XPaxosError } from '@xpaxos/core';
import type { Link, LinkEvents, PublicKey, ReplicaConfig, Transport, TransportOptions } from '@xpaxos/core';
import type { Referee } from './check.ts';

/** One adapter and what it has reported. The rules for events are watched throughout. */
export class TransportProbe {
  /** Every link that was ever opened, oldest first. */
  readonly opened: Link[] = [];
  readonly open = new Set<Link>();
  /** As they were handed over, beside copies made at that moment. */
  readonly frames: { readonly link: Link; readonly kept: Uint8Array; readonly copy: Uint8Array }[] = [];
  readonly unreachable = new Set<number>();
  /** Each link's `bufferedBytes` at its latest `drained`. */
  readonly drainedTo = new Map<Link, number>();
  readonly #transport: Transport;
  readonly #referee: Referee;
  #replicas: readonly ReplicaConfig[] = [];
  #inside: string | undefined;
  #closing: Promise<void> | undefined;
  #isClosed = false;

  constructor(transport: Transport, referee: Referee) {
    this.#transport = transport;
    this.#referee = referee;
    referee.afterwards(async () => this.close());
  }

  start(options: TransportOptions): Promise<void> {
    this.#replicas = options.cluster.replicas;
    return this.#referee.within('start to finish', this.#transport.start(options, this.#events()));
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return (this.#closing ??= this.#referee.within('close to finish', this.#transport.close()));
  }

  update(members: Parameters<Transport['update']>[0]): void {
    this.#replicas = members.cluster.replicas;
    this.unreachable.clear();
    this.#transport.update(members);
  }

  send(link: Link, ...frames: Uint8Array[]): void {
    for (const frame of frames) this.#during('Link.send', () => link.send(frame));
  }

  closeLink(link: Link): void {
    this.#during('Link.close', () => link.close());
  }

  /** The open link to a replica, or with undefined to a client. */
  linkTo(replica: number | undefined): Link | undefined {
    return [...this.open].find((link) => link.replica === replica);
  }

  untilLinked(replica: number | undefined): Promise<Link> {
    const whom = replica === undefined ? 'a client' : `replica ${replica}`;
    return this.#referee.until(`a link to ${whom}`, () => this.linkTo(replica));
  }

  async untilClosed(link: Link): Promise<void> {
    await this.#referee.until('the link to be reported closed', () => !this.open.has(link));
  }

  /** Copies of all that a link has brought, once that is at least `count` frames. */
  untilReceived(link: Link, count: number): Promise<Uint8Array[]> {
    return this.#referee.until(`${count} frames to arrive`, () => {
      const frames = this.frames.filter((frame) => frame.link === link);
      return frames.length >= count && frames.map(({ copy }) => copy);
    });
  }

  /** Indexes change with the members, and keys do not. */
  #linkToKey(key: PublicKey | undefined): Link | undefined {
    return [...this.open].find((link) => link.replica !== undefined && link.peer === key);
  }

  #during(call: string, action: () => void): void {
    this.#inside = call;
    try {
      action();
    } finally {
      this.#inside = undefined;
    }
  }

  #event(name: keyof LinkEvents, holds: boolean, otherwise: string): void {
    this.#referee.note(!this.#isClosed, `${name} was called after Transport.close`);
    this.#referee.note(this.#inside === undefined, `${name} was called from inside ${this.#inside ?? ''}`);
    this.#referee.note(holds, `${name} was called ${otherwise}`);
  }

  #events(): LinkEvents {
    const notOpen = 'for a link that is not open';
    return {
      opened: (link) => {
        const isOnly = link.replica === undefined || !this.#linkToKey(link.peer);
        this.#event('opened', isOnly, 'while another link to that replica was open');
        this.opened.push(link);
        this.open.add(link);
      },
      received: (link, frame) => {
        this.#event('received', this.open.has(link), notOpen);
        this.frames.push({ link, kept: frame, copy: new Uint8Array(frame) });
      },
      drained: (link) => {
        this.#event('drained', this.open.has(link), notOpen);
        this.drainedTo.set(link, link.bufferedBytes);
      },
      closed: (link) => this.#event('closed', this.open.delete(link), notOpen),
      unreachable: (replica, reason) => {
        this.#event(
          'unreachable',
          !this.#linkToKey(this.#replicas[replica]?.publicKey),
          'while a link to that replica was open',
        );
        this.#referee.note(reason instanceof XPaxosError, 'unreachable must be given an XPaxosError');
        this.unreachable.add(replica);
      },
    };
  }
}
