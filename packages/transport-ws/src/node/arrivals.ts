import type { Socket as TcpSocket } from 'node:net';
import type { WebSocket } from 'ws';

/** Of a control frame from a dialer, with its mask. */
const CONTROL_HEADER_BYTES = 6;
/** ws keeps each read as a Buffer of its own, however short. */
const BYTES_PER_READ = 128;

/** Reports, to within one read, how much ws holds of a message that has not all arrived. It does not say itself. */
export function watchArrivals(
  ws: WebSocket,
  tcp: TcpSocket,
  report: (bytes: number, latest: number) => void,
): void {
  let bytes = 0;
  const discount = (payload: Buffer): void => {
    bytes -= BYTES_PER_READ + CONTROL_HEADER_BYTES + payload.length;
  };
  ws.on('ping', discount).on('pong', discount);
  ws.on('message', () => (bytes = -Infinity));
  // This runs after ws has read the same chunk.
  tcp.on('data', (chunk) => {
    bytes = Math.max(0, bytes + BYTES_PER_READ + chunk.length);
    report(bytes, chunk.length);
  });
}
