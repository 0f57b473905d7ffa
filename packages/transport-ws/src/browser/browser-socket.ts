import { PROBE } from '../links/messages.ts';
import type { Socket, SocketEvents } from '../links/socket.ts';
import { BEATS_PER_TIMEOUT } from '../links/timing.ts';

export interface BrowserLimits {
  readonly maxFrameBytes: number;
  readonly silenceMs: number;
}

/** A connection on the built-in WebSocket. */
export class BrowserSocket implements Socket {
  events: SocketEvents | undefined;
  readonly isBrowser = true;
  private readonly ws: WebSocket;
  private readonly limits: BrowserLimits;
  private heartbeat: ReturnType<typeof setInterval> | undefined;
  private silentBeats = 0;
  /** What `bufferedBytes` would be if nothing had left since the last beat. */
  private queuedBytes = 0;

  constructor(ws: WebSocket, limits: BrowserLimits) {
    this.ws = ws;
    this.limits = limits;
    ws.binaryType = 'arraybuffer';
    ws.onopen = () => this.events?.connected?.();
    ws.onmessage = ({ data }) => this.hear(data as string | ArrayBuffer);
    // A browser tells a page nothing of why a connection failed.
    ws.onclose = () => this.fail('the connection failed or was closed');
  }

  get bufferedBytes(): number {
    return this.ws.bufferedAmount;
  }

  sendText(text: string): void {
    this.ws.send(text);
  }

  sendFrame(frame: Uint8Array): void {
    this.queuedBytes += frame.length;
    this.ws.send(frame);
  }

  trust(): void {
    this.heartbeat = setInterval(() => this.beat(), this.limits.silenceMs / BEATS_PER_TIMEOUT);
  }

  close(): void {
    clearInterval(this.heartbeat);
    this.ws.onopen = this.ws.onmessage = this.ws.onclose = null;
    this.ws.close();
  }

  /** A page has no abrupt way to end a connection. */
  destroy(): void {
    this.close();
  }

  private hear(data: string | ArrayBuffer): void {
    this.silentBeats = 0;
    if (data === PROBE) return;
    if (typeof data === 'string') this.events?.text(data);
    else if (data.byteLength > this.limits.maxFrameBytes) this.fail('it sent too large a frame');
    else this.events?.frame(new Uint8Array(data));
  }

  /** A page sees neither pings nor the progress of a send, so it asks for the one and polls for the other. */
  private beat(): void {
    const { bufferedBytes } = this;
    const hasDrained = bufferedBytes < this.queuedBytes;
    this.queuedBytes = bufferedBytes;
    // A probe waits behind a long send, but a send that moves shows that the other end reads.
    this.silentBeats = hasDrained && bufferedBytes > 0 ? 0 : this.silentBeats + 1;
    if (this.silentBeats > BEATS_PER_TIMEOUT) return this.fail(`silent for ${this.limits.silenceMs} ms`);
    this.sendText(PROBE);
    if (hasDrained) this.events?.drained?.();
  }

  private fail(cause: string): void {
    this.close();
    this.events?.closed(cause);
  }
}
