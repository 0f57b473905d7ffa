import { SLICE_MS } from '../job.ts';
import type { Clock, Link, PublicKey } from '../ports.ts';
import { BUNDLE_WEIGHT, QUEUED_WINDOWS_PER_KEY } from '../wire/limits.ts';

/** Several times what a client keeps in flight. */
const MAX_FRAMES_PER_LINK = 1024;
const SMALL_FRAME_BYTES = 16 * 1024;

export interface GateListener {
  serve(link: Link, frame: Uint8Array): void;
  refused(link: Link): void;
  /** Runs an action that no link event began. */
  guard(action: () => void): void;
}

/** What one key's links have sent and is still unread. */
interface Backlog {
  readonly links: Map<Link, { readonly frames: Uint8Array[]; refused: number }>;
  weight: number;
}

function weightOf(frame: Uint8Array): number {
  return frame.length + BUNDLE_WEIGHT;
}

/** Moves the first entry of a Map to its end, or takes it out. */
function passTurn<Key, Value>(turns: Map<Key, Value>, key: Key, stays: boolean): void {
  const value = turns.get(key)!;
  turns.delete(key);
  if (stays) turns.set(key, value);
}

/**
 * Gives clients' frames one slice of each turn of the event loop, shared in turn among keys and among the links of a
 * key. Without it a flood would keep the replica from its peers for long enough to change the view.
 */
export class Gate {
  private readonly clock: Clock;
  private readonly maxWeight: number;
  private readonly listener: GateListener;
  private readonly backlogs = new Map<PublicKey, Backlog>();
  private spentMs = 0;

  constructor(clock: Clock, windowBytes: number, listener: GateListener) {
    this.clock = clock;
    this.maxWeight = QUEUED_WINDOWS_PER_KEY * windowBytes;
    this.listener = listener;
  }

  receive(link: Link, received: Uint8Array): void {
    // A frame may be kept for long, and must not hold on to all else that came with it.
    const frame = received.buffer.byteLength > 2 * weightOf(received) ? new Uint8Array(received) : received;
    if (this.spentMs < SLICE_MS && this.backlogs.size === 0) return this.serve(link, frame);
    const backlog: Backlog = this.backlogs.get(link.peer) ?? { links: new Map(), weight: 0 };
    const waiting = backlog.links.get(link) ?? { frames: [], refused: 0 };
    if (waiting.frames.length + waiting.refused >= MAX_FRAMES_PER_LINK) return link.close();
    // A link with nothing waiting gets more room, so that a flood does not shut out those who share its key.
    const firstRoom = frame.length <= SMALL_FRAME_BYTES ? Infinity : 2 * this.maxWeight;
    if (backlog.weight + weightOf(frame) > (waiting.frames.length > 0 ? this.maxWeight : firstRoom)) {
      if (waiting.refused++ === 0) this.listener.refused(link);
      return;
    }
    waiting.frames.push(frame);
    backlog.weight += weightOf(frame);
    this.backlogs.set(link.peer, backlog);
    backlog.links.set(link, waiting);
  }

  forget(link: Link): void {
    const backlog = this.backlogs.get(link.peer);
    if (!backlog) return;
    for (const frame of backlog.links.get(link)?.frames ?? []) backlog.weight -= weightOf(frame);
    backlog.links.delete(link);
    if (backlog.links.size === 0) this.backlogs.delete(link.peer);
  }

  private serve(link: Link, frame: Uint8Array): void {
    const [began, wasUnused] = [this.clock.monotonic(), this.spentMs === 0];
    this.listener.serve(link, frame);
    this.spentMs += this.clock.monotonic() - began;
    if (wasUnused && this.spentMs > 0) this.clock.defer(() => this.listener.guard(() => this.nextTurn()));
  }

  private nextTurn(): void {
    this.spentMs = 0;
    for (const [key, backlog] of this.backlogs) {
      if (this.spentMs >= SLICE_MS) return;
      const [link, waiting] = backlog.links.entries().next().value!;
      const frame = waiting.frames.shift()!;
      waiting.refused = 0;
      backlog.weight -= weightOf(frame);
      passTurn(backlog.links, link, waiting.frames.length > 0);
      passTurn(this.backlogs, key, backlog.links.size > 0);
      this.serve(link, frame);
    }
  }
}
