import { badConfig, XPaxosError } from '@xpaxos/core';
import type { Key, Logger, Optional } from '@xpaxos/core';
import { checkAddress } from '../links/address.ts';
import type { ConnectionLimits } from '../links/limits.ts';

/** A `node:http` or `node:https` server. It is described by its shape, so that our types need none of Node's. */
export interface HttpServer {
  readonly listening: boolean;
  readonly requestTimeout: number;
}

export interface TlsFiles {
  /** The path of a certificate chain in PEM. */
  readonly cert: string;
  /** The path of its private key in PEM. */
  readonly key: string;
}

export interface ConnectionOptions extends Optional<ConnectionLimits> {
  /** How long a connection may take to prove its key. The default is 10Δ, and at least 2 seconds. */
  readonly handshakeMs?: number | undefined;
  /** How long a link may be silent before it is ended. The default is 20Δ, and at least 3 seconds. */
  readonly silenceMs?: number | undefined;
}

export interface WebSocketTransportOptions {
  /** The `host:port` to bind, if that is not the replica's address in the cluster file, as behind NAT. */
  readonly listen?: string;
  /** The application's server, on which to accept links in place of binding a port. */
  readonly server?: HttpServer;
  /** The certificate in the replica's key file. */
  readonly pinned?: Key['tls'];
  /** The user's certificate, to show in place of that. */
  readonly tls?: TlsFiles;
  readonly connections?: ConnectionOptions;
  readonly logger?: Logger;
}

const NUMBERS = ['handshakeMs', 'silenceMs', 'maxHandshakes', 'maxClients', 'maxClientsPerKey'];

function checkConnections(connections: ConnectionOptions): void {
  const source = 'The "connections" option';
  for (const [name, value] of Object.entries(connections) as [string, number | undefined][]) {
    if (!NUMBERS.includes(name))
      throw badConfig(source, `it has no "${name}". It takes ${NUMBERS.join(', ')}`);
    if (value !== undefined && !(Number.isInteger(value) && value >= 1 && value < 2 ** 31)) {
      throw badConfig(source, `"${name}" must be a whole number from 1 to 2^31 - 1`);
    }
  }
}

function refuseBesideServer(name: string, remedy: string): never {
  throw new XPaxosError(
    'BAD_CONFIG',
    `Both "server" and "${name}" are given, but a replica that shares a server binds nothing. Remove "${name}", and ${remedy}.`,
  );
}

export function checkOptions({ listen, server, tls, connections }: WebSocketTransportOptions): void {
  checkConnections(connections ?? {});
  if (server !== undefined) {
    if (listen !== undefined) refuseBesideServer('listen', 'pass the address to server.listen()');
    if (tls !== undefined) refuseBesideServer('tls', 'pass the certificate to https.createServer()');
  }
  if (listen !== undefined) checkAddress(listen);
}
