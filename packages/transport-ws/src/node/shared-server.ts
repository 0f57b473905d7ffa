import { Server } from 'node:http';
import type { IncomingMessage } from 'node:http';
import { Server as HttpsServer } from 'node:https';
import type { Socket as TcpSocket } from 'node:net';
import { badConfig } from '@xpaxos/core';
import type { ReplicaConfig } from '@xpaxos/core';
import { LINK_PATH } from '../links/address.ts';
import { endIfUnanswered, serveAsRequest } from './foreign-upgrades.ts';

export type Upgrade = [request: IncomingMessage, tcp: TcpSocket, head: Buffer];
type Emit = (this: Server, event: string | symbol, ...args: unknown[]) => boolean;

const OPTION = 'The "server" option';
const shared = new WeakSet<Server>();

/** Refuses a server on which no link could ever arrive. */
export function shareable(server: unknown): Server {
  if (server instanceof Server || server instanceof HttpsServer) return server as Server;
  throw badConfig(
    OPTION,
    'it is not a node:http server, nor a node:https one. Give what http.createServer() returns, or in Express app.listen(), or in Fastify app.server',
  );
}

/** Dialers choose ws or wss by the cluster file alone, so the server must speak what that says. */
export function checkScheme(server: Server, { id, certificate }: ReplicaConfig): void {
  if (server instanceof HttpsServer === (certificate !== undefined)) return;
  throw badConfig(
    OPTION,
    certificate === undefined
      ? `it speaks TLS, but ${id} is dialed without. Set its "certificate" to "supplied" in the cluster file, or give a node:http server`
      : `it does not speak TLS, but ${id} is dialed with it. Give a node:https server, or leave "server" out and the replica listens on a port of its own`,
  );
}

function isLink({ url, headers }: IncomingMessage): boolean {
  return url === LINK_PATH && headers.upgrade?.toLowerCase() === 'websocket';
}

/**
 * Hands `take` the upgrades that are ours, and returns a function that leaves the server as it was.
 *
 * A listener would not do: every listener hears every upgrade, and an application's commonly destroys those
 * that it does not know. So ours are taken out before the event is emitted.
 */
export function share(server: Server, take: (...upgrade: Upgrade) => void): () => void {
  if (shared.has(server)) {
    throw badConfig(
      OPTION,
      'another replica is using it. Close that one, or give each replica its own server',
    );
  }
  shared.add(server);
  let isSharing = true;
  const hadOwnEmit = Object.hasOwn(server, 'emit');
  const original = Reflect.get(server, 'emit') as Emit;
  const emit: Emit = (event, ...args) => {
    if (event !== 'upgrade' || !isSharing) return original.call(server, event, ...args);
    const [request, tcp, head] = args as Upgrade;
    if (isLink(request)) take(request, tcp, head);
    else if (server.listenerCount('upgrade') === 1) serveAsRequest(server, request, tcp, head);
    else {
      endIfUnanswered(tcp);
      original.call(server, event, ...args);
    }
    return true;
  };
  // Node emits upgrades only while somebody listens for them.
  const listener = (): void => undefined;
  server.on('upgrade', listener);
  server.emit = emit;

  return () => {
    isSharing = false;
    shared.delete(server);
    server.off('upgrade', listener);
    // Whoever wrapped `emit` after us still calls ours, which now passes everything on.
    if (server.emit !== emit) return;
    if (hadOwnEmit) server.emit = original;
    else Reflect.deleteProperty(server, 'emit');
  };
}
