import type { Server } from 'node:http';
import type { Socket as TcpSocket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { ReplicaConfig } from '@xpaxos/core';
import { WebSocket, WebSocketServer } from 'ws';
import { linkUrl } from '../links/address.ts';
import { MAX_HANDSHAKE_BYTES } from '../links/messages.ts';
import { isLoopback, isLoopbackIp, plaintextRefused } from '../links/plaintext.ts';
import type { Network, Socket } from '../links/socket.ts';
import { NodeSocket } from './node-socket.ts';
import type { WebSocketTransportOptions } from './options.ts';
import { bind, causeOf } from './own-server.ts';
import { ReadRation } from './read-ration.ts';
import { checkScheme, share, type Upgrade } from './shared-server.ts';
import { bindingOf, TLS_VERSION } from './tls-binding.ts';
import { turnAway } from './turn-away.ts';

/** We never split a frame, but a browser does. */
const MAX_FRAGMENTS = 4096;

const EXPOSED = 'the link would leave loopback unencrypted, and the cluster file has no "allowPlaintext"';

export interface NetworkSettings extends WebSocketTransportOptions {
  readonly server: Server | undefined;
  readonly maxFrameBytes: number;
  readonly silenceMs: number;
  readonly allowPlaintext: boolean;
}

/**
 * With a mask of zeros ws neither copies nor rewrites a frame, on either end. Masks exist to keep a
 * web page's script from choosing the bytes on the wire, which a Node program can do anyway.
 */
function zeroMask(mask: Buffer): void {
  mask.fill(0);
}

/** A server that listens on `::` sees IPv4 addresses with a prefix. */
const sourceOf = (tcp: TcpSocket): string | undefined => tcp.remoteAddress?.replace(/^::ffff:/, '');

/** Makes and accepts sockets, and knows when the last one is gone. */
export class NodeNetwork implements Network {
  /** Hidden from `inspect`, since they hold the TLS key. */
  readonly #settings: NetworkSettings;
  private readonly wsOptions: { maxPayload: number; maxFragments: number; perMessageDeflate: false };
  private readonly endings = new Set<Promise<unknown>>();
  private readonly ration = new ReadRation();
  private readonly upgrader: WebSocketServer;
  private stopListening: (() => void) | undefined;

  constructor(settings: NetworkSettings) {
    this.#settings = settings;
    const maxPayload = Math.max(settings.maxFrameBytes, MAX_HANDSHAKE_BYTES);
    this.wsOptions = { maxPayload, maxFragments: MAX_FRAGMENTS, perMessageDeflate: false };
    this.upgrader = new WebSocketServer({ ...this.wsOptions, noServer: true, clientTracking: false });
  }

  connect(replica: ReplicaConfig): Socket {
    const ws = new WebSocket(linkUrl(replica), {
      ...this.wsOptions,
      generateMask: zeroMask,
      minVersion: TLS_VERSION,
      // No authority is asked. The replica's signature over `bindingOf` shows who ends the session.
      rejectUnauthorized: false,
    });
    const socket = new NodeSocket(this.#settings.silenceMs, this.ration, () => {
      ws.terminate();
    });
    ws.once('upgrade', ({ socket: tcp }) => {
      if (this.isExposed(tcp)) return socket.fail(EXPOSED);
      socket.source = sourceOf(tcp);
      ws.once('open', () => {
        socket.attach(ws, tcp, bindingOf(tcp, 'dialer', replica));
      });
    });
    ws.once('unexpected-response', (_, { statusCode }) => {
      socket.fail(`HTTP status ${statusCode!}${statusCode === 403 ? `: perhaps ${EXPOSED}` : ''}`);
    });
    this.watch(socket, ws);
    return socket;
  }

  async listen(self: ReplicaConfig, accept: (socket: Socket) => void): Promise<void> {
    const { server, listen = self.address, allowPlaintext } = this.#settings;
    if (server) {
      checkScheme(server, self);
      // Until it asks for our path, a connection is the application's, and under its limits.
      this.stopListening = share(server, (request, tcp, head) =>
        this.adopt(tcp, self, accept)(request, tcp, head),
      );
      return;
    }
    if (self.certificate === undefined && !allowPlaintext && !isLoopback(listen)) {
      throw plaintextRefused('The "listen" option', listen);
    }
    this.stopListening = await bind(listen, self, this.#settings, (tcp) => this.adopt(tcp, self, accept));
  }

  async close(): Promise<void> {
    this.stopListening?.();
    await Promise.all(this.endings);
  }

  /** Settings cannot show where `localhost` leads, or where a shared server listens. A Unix socket has no address. */
  private isExposed(tcp: TcpSocket): boolean {
    if (tcp instanceof TLSSocket || this.#settings.allowPlaintext) return false;
    return tcp.remoteAddress !== undefined && !isLoopbackIp(tcp.remoteAddress);
  }

  /** Puts a connection under the handshake's limits. Returns the function that upgrades it. */
  private adopt(
    accepted: TcpSocket,
    self: ReplicaConfig,
    accept: (socket: Socket) => void,
  ): (...upgrade: Upgrade) => void {
    let outermost = accepted;
    const socket = new NodeSocket(this.#settings.silenceMs, this.ration, () => outermost.destroy());
    socket.source = sourceOf(accepted);
    const ended = (): void => {
      socket.ended();
    };
    accepted.once('close', ended);
    this.awaitOnClose(accepted);
    accept(socket);
    return (request, tcp, head) => {
      outermost = tcp;
      if (accepted.destroyed) return void tcp.destroy();
      if (this.isExposed(tcp)) return turnAway(tcp, 403, `Refused: ${EXPOSED}.\n`);
      this.upgrader.handleUpgrade(request, tcp, head, (ws) => {
        // ws reports the end later than the TCP socket does: after the frames that came before it.
        accepted.off('close', ended);
        this.watch(socket, ws);
        socket.attach(ws, tcp, bindingOf(tcp, 'listener', self));
      });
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
