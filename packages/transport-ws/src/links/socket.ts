import type { ReplicaConfig } from '@xpaxos/core';

/** What `links/` needs of a WebSocket. Nothing in this folder may import from Node. */
export interface Socket {
  /** Who hears of this socket now. It is never called from inside a method of the socket. */
  events: SocketEvents | undefined;
  /** Bytes passed to `sendFrame` and not yet handed to the network. */
  readonly bufferedBytes: number;
  /** The other end's IP address, where the platform tells it. */
  readonly source?: string;
  /** Once connected over TLS: text that only the two ends of this session share. */
  readonly binding?: string;
  /** A browser checks the certificate itself, and shows nothing of the session. */
  readonly isBrowser?: boolean;
  sendText(text: string): void;
  sendFrame(frame: Uint8Array): void;
  /** The other end has proved its key: allow it full frames, and start to watch it for silence. */
  trust(isClient: boolean): void;
  /** A browser cannot, and need not: only replicas do it. */
  pause?(): void;
  resume?(): void;
  /** Gives what was sent a moment to leave. */
  close(): void;
  destroy(): void;
}

export interface SocketEvents {
  /** It can now send. */
  connected?(): void;
  text(text: string): void;
  frame(frame: Uint8Array): void;
  drained?(): void;
  /** About this many bytes are now held of a frame that has not all arrived. */
  readonly arriving?: (bytes: number) => void;
  /** `cause` holds no text from the other end. */
  closed(cause: string): void;
}

/** Where sockets come from. A browser's only dials, and holds nothing that must be waited for. */
export interface Network {
  connect(replica: ReplicaConfig): Socket;
  listen?(self: ReplicaConfig, accept: (socket: Socket) => void): Promise<void>;
  /** Stops listening, and waits for the sockets, which their owners must have closed. */
  close?(): Promise<void>;
}
