import { STATUS_CODES } from 'node:http';
import type { Socket as TcpSocket } from 'node:net';

/** Answers and ends a connection that Node's HTTP server has let go of. */
export function turnAway(tcp: TcpSocket, status: number, text: string): void {
  const lines = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]!}`,
    'Connection: close',
    'Upgrade: websocket',
    'Content-Type: text/plain',
    `Content-Length: ${Buffer.byteLength(text)}`,
  ];
  // The server has taken its error listener off, and a reset that nobody hears ends the process.
  tcp.on('error', () => undefined).end(`${lines.join('\r\n')}\r\n\r\n${text}`, () => tcp.destroy());
}
