import { XPaxosError } from '@xpaxos/core';
import type { LinkEvents, Transport, TransportOptions } from '@xpaxos/core';
import { Mesh } from '../links/mesh.ts';
import { defaultHandshakeMs, defaultSilenceMs } from '../links/timing.ts';
import { Network } from './network.ts';

export interface WebSocketTransportOptions {
  /** The `host:port` to bind, if that is not the replica's address in the cluster file, as behind NAT. */
  readonly listen?: string;
  /** How long a connection may take to prove its key. The default is 10Δ, and at least 2 seconds. */
  readonly handshakeMs?: number;
  /** How long a link may be silent before it is ended. The default is 20Δ, and at least 3 seconds. */
  readonly silenceMs?: number;
  /** How many connections may be waiting to prove their key. The default is 1,024. */
  readonly maxHandshakes?: number;
}

const DEFAULT_MAX_HANDSHAKES = 1024;

function refuse(message: string): never {
  throw new XPaxosError('BAD_CONFIG', message);
}

function checkSettings(settings: WebSocketTransportOptions): void {
  for (const name of ['handshakeMs', 'silenceMs', 'maxHandshakes'] as const) {
    const value = settings[name];
    if (value !== undefined && !(Number.isInteger(value) && value >= 1 && value < 2 ** 31)) {
      refuse(`The transport's "${name}" must be a whole number from 1 to 2^31 - 1.`);
    }
  }
  if (settings.listen !== undefined) checkAddress(settings.listen);
}

function checkAddress(address: string): void {
  if (!/^[^\s/?#@]+:\d+$/.test(address) || !URL.canParse(`ws://${address}/`)) {
    refuse(`${JSON.stringify(address)} is not an address. Write host:port, with an IPv6 host in brackets.`);
  }
}

class WebSocketTransport implements Transport {
  private readonly settings: WebSocketTransportOptions;
  private running: { mesh: Mesh; network: Network; listening: Promise<void> | undefined } | undefined;
  private closing: Promise<void> | undefined;

  constructor(settings: WebSocketTransportOptions) {
    this.settings = settings;
  }

  async start(options: TransportOptions, events: LinkEvents): Promise<void> {
    if (this.running ?? this.closing) {
      refuse('This transport has been used already. Call webSocketTransport() for each replica or client.');
    }
    const { replicas, deltaMs } = options.cluster;
    for (const { address } of replicas) checkAddress(address);
    const {
      handshakeMs = defaultHandshakeMs(deltaMs),
      silenceMs = defaultSilenceMs(deltaMs),
      maxHandshakes = DEFAULT_MAX_HANDSHAKES,
    } = this.settings;
    const network = new Network(options.maxFrameBytes, silenceMs);
    const mesh = new Mesh({ ...options, handshakeMs, maxHandshakes }, events, (to) => network.connect(to));
    const self = options.replica === undefined ? undefined : replicas[options.replica];
    const listening =
      self &&
      network.listen(this.settings.listen ?? self.address, (socket) => {
        mesh.accept(socket);
      });
    this.running = { mesh, network, listening };
    await listening;
    mesh.start();
  }

  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    if (!this.running) return;
    const { mesh, network, listening } = this.running;
    mesh.close();
    await Promise.allSettled([listening]);
    await network.close();
  }
}

/** Links over WebSockets, on which both ends prove their keys. They are not encrypted. */
export function webSocketTransport(options: WebSocketTransportOptions = {}): Transport {
  checkSettings(options);
  return new WebSocketTransport(options);
}
