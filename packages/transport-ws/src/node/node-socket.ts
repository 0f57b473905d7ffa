import type { Socket as TcpSocket } from 'node:net';
import type { WebSocket } from 'ws';
import { MAX_HANDSHAKE_BYTES, PROBE } from '../links/messages.ts';
import type { Socket, SocketEvents } from '../links/socket.ts';
import { BEATS_PER_TIMEOUT } from '../links/timing.ts';
import { watchArrivals } from './arrivals.ts';
import type { ReadRation } from './read-ration.ts';

const CLOSE_GRACE_MS = 500;
/** A link that was closed is under no other limit, so it is read only for its last words. */
const CLOSING_BYTES = 64 * 1024;
/** Pings, pongs and probes never reach the replica's own limits. A correct end sends a few. */
const MAX_SIGNALS_PER_SECOND = 1000;

/** A frame this large gains nothing from sharing a write, so it leaves at once. */
const LARGE_FRAME_BYTES = 64 * 1024;

/** A connection on `ws`. It exists from the first TCP packet, so that limits cover the HTTP upgrade too. */
export class NodeSocket implements Socket {
  events: SocketEvents | undefined;
  bufferedBytes = 0;
  source: string | undefined;
  binding: string | undefined;
  private readonly silenceMs: number;
  private readonly abort: () => void;
  private readonly ration: ReadRation;
  /** Hidden from `inspect`, since a socket leads to its server, which holds the TLS key. */
  #upgraded: { readonly ws: WebSocket; readonly tcp: TcpSocket } | undefined;
  private cause: string | undefined;
  private untrustedBytes = 0;
  private signals = { until: 0, count: 0 };
  private isTrusted = false;
  private isPaused = false;
  private awaitsRation = false;
  private isCorked = false;
  private hasSentInBeat = false;
  private isDrainDue = false;
  private hasEnded = false;
  private heartbeat: NodeJS.Timeout | undefined;
  private grace: NodeJS.Timeout | undefined;

  /** `abort` ends the connection in any state, and leads to a call of `ended`. */
  constructor(silenceMs: number, ration: ReadRation, abort: () => void) {
    this.ration = ration;
    this.silenceMs = silenceMs;
    this.abort = abort;
  }

  attach(ws: WebSocket, tcp: TcpSocket, binding: string | undefined): void {
    this.#upgraded = { ws, tcp };
    this.binding = binding;
    ws.on('message', (data: Buffer, isBinary) => {
      // A plain view, because a Buffer's `slice` does not copy as a Uint8Array's does.
      if (isBinary) this.events?.frame(new Uint8Array(data.buffer, data.byteOffset, data.length));
      else this.hearText(data.toString(), ws);
    });
    // ws cannot change `maxPayload` on an open socket. This listener runs after its own, so frames
    // that share a chunk with the end of the handshake are not counted.
    tcp.on('data', this.limitUntrusted);
    this.events?.connected?.();
  }

  fail(cause: string): void {
    this.cause ??= cause;
    this.abort();
  }

  ended(): void {
    this.hasEnded = true;
    clearInterval(this.heartbeat);
    clearTimeout(this.grace);
    this.events?.closed(this.cause ?? 'it closed the connection');
  }

  sendText(text: string): void {
    this.#upgraded?.ws.send(text);
  }

  sendFrame(frame: Uint8Array): void {
    if (!this.#upgraded) return;
    if (!this.isCorked) {
      this.isCorked = true;
      this.#upgraded.tcp.cork();
      process.nextTick(this.uncork);
    }
    const bytes = frame.length;
    this.hasSentInBeat = true;
    this.bufferedBytes += bytes;
    this.#upgraded.ws.send(frame, () => {
      this.written(bytes);
    });
    if (bytes >= LARGE_FRAME_BYTES) this.uncork();
  }

  trust(isClient: boolean): void {
    if (!this.#upgraded) return;
    const { ws, tcp } = this.#upgraded;
    this.isTrusted = true;
    tcp.off('data', this.limitUntrusted);
    watchArrivals(ws, tcp, (bytes, latest) => {
      if (isClient && bytes > LARGE_FRAME_BYTES) this.takeRation(latest);
      this.events?.arriving?.(bytes);
    });
    ws.on('ping', this.countSignal).on('pong', this.countSignal);
    // Any byte is a sign of life, since a pong may wait behind a large frame. For the same reason
    // both ends ping, unless frames go both ways: the one that only receives must still be heard.
    let bytesRead = tcp.bytesRead;
    let silentBeats = 0;
    this.heartbeat = setInterval(() => {
      silentBeats = tcp.bytesRead === bytesRead && !ws.isPaused ? silentBeats + 1 : 0;
      bytesRead = tcp.bytesRead;
      if (silentBeats >= BEATS_PER_TIMEOUT) this.fail(`silent for ${this.silenceMs} ms`);
      else if (ws.bufferedAmount === 0 && (silentBeats > 0 || !this.hasSentInBeat)) ws.ping();
      this.hasSentInBeat = false;
    }, this.silenceMs / BEATS_PER_TIMEOUT);
  }

  pause(): void {
    this.isPaused = true;
    this.#upgraded?.ws.pause();
  }

  resume(): void {
    this.isPaused = false;
    if (!this.awaitsRation) this.#upgraded?.ws.resume();
  }

  close(): void {
    if (this.hasEnded || this.grace) return;
    this.grace = setTimeout(this.abort, CLOSE_GRACE_MS);
    if (!this.#upgraded) return;
    const { ws, tcp } = this.#upgraded;
    let bytes = 0;
    tcp.on('data', ({ length }) => (bytes += length) > CLOSING_BYTES && ws.pause());
    ws.resume();
    ws.close();
  }

  destroy(): void {
    this.abort();
  }

  private takeRation(bytes: number): void {
    if (this.awaitsRation || this.grace || this.ration.spend(bytes, this.rationCame)) return;
    this.awaitsRation = true;
    this.#upgraded?.ws.pause();
  }

  private readonly rationCame = (): void => {
    this.awaitsRation = false;
    if (!this.isPaused && !this.grace) this.resume();
  };

  private hearText(text: string, ws: WebSocket): void {
    if (text !== PROBE || !this.isTrusted) return this.events?.text(text);
    this.countSignal();
    // Whatever is queued will answer as well, and a peer that never reads must not grow the queue.
    if (ws.bufferedAmount === 0) ws.send(PROBE);
  }

  /** One write completes many frames, and they share one `drained`. */
  private written(bytes: number): void {
    this.bufferedBytes -= bytes;
    if (this.isDrainDue) return;
    this.isDrainDue = true;
    process.nextTick(() => {
      this.isDrainDue = false;
      this.events?.drained?.();
    });
  }

  private readonly countSignal = (): void => {
    const now = performance.now();
    if (now > this.signals.until) this.signals = { until: now + 1000, count: 0 };
    if (++this.signals.count === MAX_SIGNALS_PER_SECOND) this.fail('it sent too many pings');
  };

  private readonly uncork = (): void => {
    if (!this.isCorked) return;
    this.isCorked = false;
    this.#upgraded?.tcp.uncork();
  };

  private readonly limitUntrusted = (chunk: Buffer): void => {
    this.untrustedBytes += chunk.length;
    if (!this.isTrusted && this.untrustedBytes > MAX_HANDSHAKE_BYTES)
      this.fail('it sent too long a handshake');
  };
}
