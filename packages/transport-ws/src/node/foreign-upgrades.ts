import type { IncomingMessage, Server } from 'node:http';
import type { Socket as TcpSocket } from 'node:net';
import { TLSSocket } from 'node:tls';

/** Long enough for an application to look up a session before it answers. */
export const UNANSWERED_UPGRADE_MS = 5000;

/**
 * A server with no upgrade listener treats an upgrade as an ordinary request, and clients that offer `h2c`
 * rely on that. Our listener has turned it off, so the request goes through the server again without the offer.
 */
export function serveAsRequest(server: Server, request: IncomingMessage, tcp: TcpSocket, head: Buffer): void {
  if (server.listenerCount('request') === 0) {
    tcp.destroy();
    return;
  }
  const { method = 'GET', url = '/', httpVersion, rawHeaders } = request;
  const headers = rawHeaders.flatMap((name, at) =>
    at % 2 === 1 || /^(upgrade|connection)$/i.test(name) ? [] : [`${name}: ${rawHeaders[at + 1]!}`],
  );
  const lines = [`${method} ${url} HTTP/${httpVersion}`, ...headers, 'Connection: close', '', ''];
  tcp.unshift(Buffer.concat([Buffer.from(lines.join('\r\n'), 'latin1'), head]));
  // To an https server, 'connection' would mean that TLS has yet to begin.
  server.emit(tcp instanceof TLSSocket ? 'secureConnection' : 'connection', tcp);
}

/** Node's own timeouts end at an upgrade, so one that every listener ignores would stay open for good. */
export function endIfUnanswered(tcp: TcpSocket): void {
  const { bytesWritten } = tcp;
  const timer = setTimeout(() => {
    if (tcp.bytesWritten === bytesWritten) tcp.destroy();
  }, UNANSWERED_UPGRADE_MS).unref();
  tcp.once('close', () => clearTimeout(timer));
  // Node has taken its own listener off too, and a reset that nobody hears ends the process.
  tcp.on('error', () => undefined);
}
