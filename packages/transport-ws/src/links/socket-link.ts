import type { Link, LinkEvents, PublicKey } from '@xpaxos/core';
import type { Socket, SocketEvents } from './socket.ts';

export type SocketLinkEvents = Pick<LinkEvents, 'received' | 'drained' | 'closed'> &
  Pick<SocketEvents, 'arriving'>;

/** A socket whose handshake is done. */
export class SocketLink implements Link {
  readonly peer: PublicKey;
  readonly replica: number | undefined;
  private readonly events: SocketLinkEvents;
  private socket: Socket | undefined;

  constructor(socket: Socket, peer: PublicKey, replica: number | undefined, events: SocketLinkEvents) {
    this.socket = socket;
    this.peer = peer;
    this.replica = replica;
    this.events = events;
    const drop = (): void => {
      this.drop();
    };
    socket.events = {
      frame: (frame) => {
        events.received(this, frame);
      },
      drained: () => {
        events.drained(this);
      },
      arriving: events.arriving,
      text: drop,
      closed: drop,
    };
    socket.trust(replica === undefined);
  }

  get bufferedBytes(): number {
    return this.socket?.bufferedBytes ?? 0;
  }

  send(frame: Uint8Array): void {
    this.socket?.sendFrame(frame);
  }

  pause(): void {
    this.socket?.pause?.();
  }

  resume(): void {
    this.socket?.resume?.();
  }

  close(): void {
    if (!this.socket) return;
    this.release(this.socket).close();
    queueMicrotask(() => {
      this.events.closed(this);
    });
  }

  /** Ends the link at once, and reports that before it returns. */
  drop(): void {
    if (!this.socket) return;
    this.release(this.socket).destroy();
    this.events.closed(this);
  }

  private release(socket: Socket): Socket {
    this.socket = undefined;
    socket.events = undefined;
    return socket;
  }
}
