import { once } from 'node:events';
import { createServer, IncomingMessage } from 'node:http';
import type { Server } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { Socket as TcpSocket } from 'node:net';
import { messageOf, XPaxosError } from '@xpaxos/core';
import type { ReplicaConfig } from '@xpaxos/core';
import { hostOf } from '../links/address.ts';
import { credentialsFor, followFiles, type Credentials } from './credentials.ts';
import type { WebSocketTransportOptions } from './options.ts';
import type { Upgrade } from './shared-server.ts';
import { TLS_VERSION } from './tls-binding.ts';
import { turnAway } from './turn-away.ts';

/** With Node's 511, clients that return at once to a restarted replica would wait for TCP to try again. */
const BACKLOG = 4096;

const NOTICE = 'This is an xpaxos replica. Connect to it with an xpaxos client.\n';

/**
 * Node's parser stops only at an upgrade. After any other request it makes objects for all that are pipelined
 * behind it, thousands for one read, even if the socket is destroyed. So every request passes for an upgrade.
 */
class LastRequest extends IncomingMessage {}
Object.defineProperty(LastRequest.prototype, 'upgrade', { get: () => true, set: () => undefined });

type Settings = Pick<WebSocketTransportOptions, 'tls' | 'pinned' | 'logger'>;

/** Takes a connection as it is accepted, and returns what to call if it asks for an upgrade. */
type Adopt = (tcp: TcpSocket) => (...upgrade: Upgrade) => void;

export function causeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? messageOf(error);
}

function cannotListen(address: string, error: unknown): XPaxosError {
  const cause = causeOf(error);
  const explanations: Record<string, string> = {
    EADDRINUSE: 'the port is taken. Stop the process that holds it, or choose another port',
    EACCES: 'this user may not use the port. Choose a port above 1023',
  };
  const explanation =
    explanations[cause] ??
    'this machine cannot bind that address. Start the replica on the machine that has it, or correct the address';
  const message = `Cannot listen on ${address} (${cause}): ${explanation} in the cluster file.`;
  return new XPaxosError('ADDRESS_UNAVAILABLE', message, { cause: error });
}

/** Node offers no way from a TLS socket to the TCP socket under it, but they have the same ends. */
const endsOf = (tcp: TcpSocket): string => [tcp.remoteAddress, tcp.remotePort, tcp.localAddress].join(' ');

function route(server: Server, adopt: Adopt): void {
  const upgrades = new Map<string, ReturnType<Adopt>>();
  server.on('connection', (tcp) => {
    const ends = endsOf(tcp);
    const upgrade = adopt(tcp);
    upgrades.set(ends, upgrade);
    tcp.once('close', () => upgrades.get(ends) === upgrade && upgrades.delete(ends));
  });
  server.on('upgrade', (...[request, tcp, head]: Upgrade) => {
    const upgrade = upgrades.get(endsOf(tcp));
    if (!upgrade) tcp.destroy();
    else if (request.headers.upgrade === undefined) turnAway(tcp, 426, NOTICE);
    else upgrade(request, tcp, head);
  });
}

/** Listens on a port of the replica's own. Returns the function that stops it. */
export async function bind(
  address: string,
  self: ReplicaConfig,
  settings: Settings,
  adopt: Adopt,
): Promise<() => void> {
  const { tls, pinned, logger } = settings;
  const credentials = credentialsFor(self, tls, pinned);
  const secure =
    credentials &&
    createHttpsServer({ ...credentials, IncomingMessage: LastRequest, minVersion: TLS_VERSION });
  const server = secure ?? createServer({ IncomingMessage: LastRequest });
  route(server, adopt);
  try {
    server.listen(Number(address.slice(address.lastIndexOf(':') + 1)), hostOf(address), BACKLOG);
    await once(server, 'listening');
  } catch (error) {
    throw cannotListen(address, error);
  }
  // A failed accept, as when descriptors run out, costs only that connection, and its dialer retries.
  server.on('error', () => undefined);
  // `setSecureContext` forgets every option that it is not given again.
  const use = (next: Credentials): void => secure?.setSecureContext({ ...next, minVersion: TLS_VERSION });
  const stopFollowing = tls && credentials && followFiles(tls, credentials, use, logger);
  return () => {
    stopFollowing?.();
    server.close();
  };
}
