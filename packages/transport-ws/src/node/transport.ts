import { XPaxosError } from '@xpaxos/core';
import type { Transport } from '@xpaxos/core';
import { checkAddress } from '../links/address.ts';
import { MeshTransport } from '../links/mesh-transport.ts';
import { defaultHandshakeMs, defaultSilenceMs } from '../links/timing.ts';
import { NodeNetwork } from './network.ts';
import { shareable } from './shared-server.ts';

/** A `node:http` server. It is described by its shape, so that our types need none of Node's. */
export interface HttpServer {
  readonly listening: boolean;
  readonly requestTimeout: number;
}

export interface WebSocketTransportOptions {
  /** The `host:port` to bind, if that is not the replica's address in the cluster file, as behind NAT. */
  readonly listen?: string;
  /** The application's server, on which to accept links in place of binding a port. */
  readonly server?: HttpServer;
  /** How long a connection may take to prove its key. The default is 10Δ, and at least 2 seconds. */
  readonly handshakeMs?: number;
  /** How long a link may be silent before it is ended. The default is 20Δ, and at least 3 seconds. */
  readonly silenceMs?: number;
  /** How many connections may be waiting to prove their key. The default is 1,024. */
  readonly maxHandshakes?: number;
}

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
  if (settings.listen === undefined) return;
  if (settings.server !== undefined) {
    refuse(
      'Both "server" and "listen" are given, but a replica that shares a server binds nothing. Remove "listen", and pass the address to server.listen().',
    );
  }
  checkAddress(settings.listen);
}

/** Links over WebSockets, on which both ends prove their keys. They are not encrypted. */
export function webSocketTransport(settings: WebSocketTransportOptions = {}): Transport {
  checkSettings(settings);
  const place = settings.server === undefined ? settings.listen : shareable(settings.server);
  return new MeshTransport(({ cluster: { deltaMs }, maxFrameBytes }) => ({
    network: new NodeNetwork(maxFrameBytes, settings.silenceMs ?? defaultSilenceMs(deltaMs), place),
    handshakeMs: settings.handshakeMs ?? defaultHandshakeMs(deltaMs),
    maxHandshakes: settings.maxHandshakes,
  }));
}
