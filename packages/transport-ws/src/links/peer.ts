import type { ReplicaConfig, XPaxosError } from '@xpaxos/core';
import { Dial } from './handshake.ts';
import type { HandshakeOptions } from './handshake.ts';
import type { SocketLink } from './socket-link.ts';
import type { Socket } from './socket.ts';
import { redialDelayMs } from './timing.ts';

/** Links that keep ending sooner than this are redialed ever more slowly. */
const STEADY_MS = 1000;

export interface PeerHost {
  readonly options: HandshakeOptions;
  connect(replica: ReplicaConfig): Socket;
  welcomed(peer: Peer, socket: Socket): void;
  unreachable(peer: Peer, reason: XPaxosError): void;
}

/** Another replica: dials it whenever there is no link to it. */
export class Peer {
  index: number;
  config: ReplicaConfig;
  link: SocketLink | undefined;
  private readonly host: PeerHost;
  private dial: Dial | undefined;
  private defendedDial: Dial | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  private briefLinks = 0;
  private linkedAt = 0;

  constructor(index: number, config: ReplicaConfig, host: PeerHost) {
    this.index = index;
    this.config = config;
    this.host = host;
  }

  /** A new address is dialed at once, unless the old one still has a link. */
  reseat(index: number, config: ReplicaConfig): void {
    const hasMoved = config.address !== this.config.address || config.certificate !== this.config.certificate;
    [this.index, this.config] = [index, config];
    if (!hasMoved || this.link) return;
    this.stopDialing();
    this.startDialing();
  }

  startDialing(): void {
    const { host, config } = this;
    this.dial = new Dial(host.connect(config), host.options, config, {
      welcomed: (socket) => {
        this.dial = undefined;
        host.welcomed(this, socket);
      },
      failed: (reason) => {
        this.dial = undefined;
        this.redial(++this.failures);
        if (reason) host.unreachable(this, reason);
      },
    });
  }

  stopDialing(): void {
    clearTimeout(this.timer);
    this.dial?.cancel();
    this.dial = undefined;
  }

  /**
   * Whether to turn down the peer's dial in favour of ours. If both have sent their proofs, each could
   * accept the other's and cancel its own, so the lower index keeps its dial. It does so only once: if
   * the peer had time to dial again, our dial went to a process that is gone.
   */
  defendsDial(): boolean {
    const isLower = (this.host.options.replica ?? Infinity) < this.index;
    if (!isLower || !this.dial?.proofSent || this.dial === this.defendedDial) return false;
    this.defendedDial = this.dial;
    return true;
  }

  linked(link: SocketLink): void {
    this.stopDialing();
    this.link = link;
    this.linkedAt = performance.now();
    this.failures = 0;
  }

  unlinked(): void {
    this.link = undefined;
    if (performance.now() - this.linkedAt >= STEADY_MS) this.briefLinks = 0;
    this.redial(this.briefLinks++);
  }

  private redial(failures: number): void {
    this.timer = setTimeout(() => {
      this.startDialing();
    }, redialDelayMs(failures));
  }
}
