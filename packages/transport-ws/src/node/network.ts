import { once } from 'node:events';
import { createServer } from 'node:http';
import type { Server } from 'node:http';
import type { Socket as TcpSocket } from 'node:net';
import { messageOf, XPaxosError } from '@xpaxos/core';
import { WebSocket, WebSocketServer } from 'ws';
import { linkUrl } from '../links/address.ts';
import { MAX_HANDSHAKE_BYTES } from '../links/messages.ts';
import type { Network, Socket } from '../links/socket.ts';
import { NodeSocket } from './node-socket.ts';
import { share, type Upgrade } from './shared-server.ts';

/** We never split a frame, but a browser does. */
const MAX_FRAGMENTS = 4096;

/**
 * With a mask of zeros ws neither copies nor rewrites a frame, on either end. Masks exist to keep a
 * web page's script from choosing the bytes on the wire, which a Node program can do anyway.
 */
function zeroMask(mask: Buffer): void {
  mask.fill(0);
}

function causeOf(error: unknown): string {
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

/** Makes and accepts sockets, and knows when the last one is gone. */
export class NodeNetwork implements Network {
  private readonly silenceMs: number;
  private readonly wsOptions: { maxPayload: number; maxFragments: number; perMessageDeflate: false };
  private readonly endings = new Set<Promise<unknown>>();
  private readonly upgrader: WebSocketServer;
  private readonly place: Server | string | undefined;
  private stopListening: (() => void) | undefined;

  /** `place` is a server to share, or an address to bind in place of the replica's own. */
  constructor(maxFrameBytes: number, silenceMs: number, place: Server | string | undefined) {
    this.place = place;
    this.silenceMs = silenceMs;
    const maxPayload = Math.max(maxFrameBytes, MAX_HANDSHAKE_BYTES);
    this.wsOptions = { maxPayload, maxFragments: MAX_FRAGMENTS, perMessageDeflate: false };
    this.upgrader = new WebSocketServer({ ...this.wsOptions, noServer: true, clientTracking: false });
  }

  connect(address: string): Socket {
    const ws = new WebSocket(linkUrl(address), { ...this.wsOptions, generateMask: zeroMask });
    const socket = new NodeSocket(this.silenceMs, () => {
      ws.terminate();
    });
    ws.once('upgrade', ({ socket: tcp }) => {
      ws.once('open', () => {
        socket.attach(ws, tcp);
      });
    });
    this.watch(socket, ws);
    return socket;
  }

  async listen(address: string, accept: (socket: Socket) => void): Promise<void> {
    const { place = address } = this;
    if (typeof place === 'string') return this.bind(place, accept);
    // Until it asks for our path, a connection is the application's, and under its limits.
    this.stopListening = share(place, (request, tcp, head) => {
      this.upgrader.handleUpgrade(request, tcp, head, this.adopt(tcp, accept));
    });
  }

  async close(): Promise<void> {
    this.stopListening?.();
    await Promise.all(this.endings);
  }

  private async bind(address: string, accept: (socket: Socket) => void): Promise<void> {
    const server = this.createServer(accept);
    const colon = address.lastIndexOf(':');
    try {
      server.listen(Number(address.slice(colon + 1)), address.slice(0, colon).replace(/^\[|\]$/g, ''));
      await once(server, 'listening');
    } catch (error) {
      throw cannotListen(address, error);
    }
    // A failed accept, as when descriptors run out, costs only that connection, and its dialer retries.
    server.on('error', () => undefined);
    this.stopListening = () => server.close();
  }

  private createServer(accept: (socket: Socket) => void): Server {
    const upgrades = new WeakMap<TcpSocket, (ws: WebSocket) => void>();
    const server = createServer((_, response) => {
      response.writeHead(426, { connection: 'close', upgrade: 'websocket', 'content-type': 'text/plain' });
      response.end('This is an xpaxos replica. Connect to it with an xpaxos client.\n');
    });
    server.on('connection', (tcp) => upgrades.set(tcp, this.adopt(tcp, accept)));
    server.on('upgrade', (...[request, tcp, head]: Upgrade) => {
      this.upgrader.handleUpgrade(request, tcp, head, (ws) => upgrades.get(tcp)?.(ws));
    });
    return server;
  }

  /** Puts a connection under the handshake's limits. Returns the function to call once it is upgraded. */
  private adopt(tcp: TcpSocket, accept: (socket: Socket) => void): (ws: WebSocket) => void {
    const socket = new NodeSocket(this.silenceMs, () => tcp.destroy());
    const ended = (): void => {
      socket.ended();
    };
    tcp.once('close', ended);
    this.awaitOnClose(tcp);
    accept(socket);
    return (ws) => {
      // ws reports the end later than the TCP socket does: after the frames that came before it.
      tcp.off('close', ended);
      this.watch(socket, ws);
      socket.attach(ws, tcp);
    };
  }

  private watch(socket: NodeSocket, ws: WebSocket): void {
    ws.on('error', (error) => {
      socket.fail(causeOf(error));
    });
    ws.once('close', () => {
      socket.ended();
    });
    this.awaitOnClose(ws);
  }

  private awaitOnClose(connection: NodeJS.EventEmitter): void {
    const ending = new Promise((resolve) => connection.once('close', resolve));
    this.endings.add(ending);
    void ending.then(() => this.endings.delete(ending));
  }
}
