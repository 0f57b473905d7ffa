import type { Link } from '../ports.ts';

/** What the link may hold unsent. The rest waits here, where it can still be overtaken. */
const LINK_BUFFER_BYTES = 2 ** 20;

/** In the order of sending: what came before the proof of its epoch or view would be dropped. */
const URGENT_TOPICS = ['epochs', 'view', 'report'] as const;
type Topic = (typeof URGENT_TOPICS)[number];

/** Frames waiting for one link. */
export class Outbox {
  readonly link: Link;
  private readonly maxQueuedBytes: number;
  /** By topic: a newer frame replaces the one that it supersedes. */
  private readonly urgent = new Map<Topic, Uint8Array>();
  private readonly ordinary: Uint8Array[] = [];
  private ordinaryBytes = 0;

  constructor(link: Link, maxQueuedBytes: number) {
    this.link = link;
    this.maxQueuedBytes = maxQueuedBytes;
  }

  get queuedBytes(): number {
    return this.ordinaryBytes;
  }

  /** Whether more that is optional should be left unsent. */
  get isCongested(): boolean {
    return this.ordinaryBytes > this.maxQueuedBytes / 4;
  }

  send(frame: Uint8Array): void {
    // Frames are lost only with the link, which tells both ends to repeat what matters.
    if (this.ordinaryBytes + frame.length > this.maxQueuedBytes) return this.link.close();
    this.ordinary.push(frame);
    this.ordinaryBytes += frame.length;
    this.drain();
  }

  /** The 2Δ wait counts on successions, announcements and reports not queueing behind bulk data. */
  sendFirst(topic: Topic, frame: Uint8Array): void {
    this.urgent.set(topic, frame);
    this.drain();
  }

  drain(linkBufferBytes: number = LINK_BUFFER_BYTES): void {
    for (const topic of URGENT_TOPICS) {
      const frame = this.urgent.get(topic);
      if (!frame) continue;
      if (this.link.bufferedBytes >= linkBufferBytes) return;
      this.urgent.delete(topic);
      this.link.send(frame);
    }
    while (this.ordinary[0] && this.link.bufferedBytes < linkBufferBytes) {
      const frame = this.ordinary.shift()!;
      this.ordinaryBytes -= frame.length;
      this.link.send(frame);
    }
  }
}
