import { SLICE_MS } from '../job.ts';
import type { Clock, Link, PublicKey } from '../ports.ts';
import { BUNDLE_WEIGHT, QUEUED_WINDOWS_PER_KEY } from '../wire/limits.ts';

/** Several times what a client keeps in flight. */
const MAX_FRAMES_PER_LINK = 1024;
const SMALL_FRAME_BYTES = 16 * 1024;
/** A frame was read before it gets here, so that time is estimated. */
const READ_BYTES_PER_MS = 256 * 1024;
/** Any more was a pause of the process, and not the clients' doing. */
const MAX_OWED_MS = 16 * SLICE_MS;

export interface GateListener {
  serve(link: Link, frame: Uint8Array): void;
  refused(link: Link): void;
  /** Runs an action that no link event began. */
  guard(action: () => void): void;
}

/** A link that is paused until it has had its turns. */
interface Waiting {
  readonly frames: Uint8Array[];
  /** Frames that were dropped since its last turn, which is charged with reading them. */
  refused: number;
  refusedBytes: number;
}

/** What one key's links have sent and is still unserved. */
interface Backlog {
  readonly links: Map<Link, Waiting>;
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
 * key. A link is not read while it waits. Without this a flood would keep the replica from its peers for long enough
 * to change the view.
 */
export class Gate {
  private readonly clock: Clock;
  private readonly maxWeight: number;
  private readonly listener: GateListener;
  private readonly backlogs = new Map<PublicKey, Backlog>();
  private spentMs = 0;
  private isTurnDue = false;

  constructor(clock: Clock, windowBytes: number, listener: GateListener) {
    this.clock = clock;
    this.maxWeight = QUEUED_WINDOWS_PER_KEY * windowBytes;
    this.listener = listener;
  }

  receive(link: Link, received: Uint8Array): void {
    // A frame may be kept for long, and must not hold on to all else that came with it.
    const frame = received.buffer.byteLength > 2 * weightOf(received) ? new Uint8Array(received) : received;
    if (this.spentMs < SLICE_MS && this.backlogs.size === 0) return this.serve(link, frame, 0);
    const backlog: Backlog = this.backlogs.get(link.peer) ?? { links: new Map(), weight: 0 };
    const waiting = backlog.links.get(link) ?? { frames: [], refused: 0, refusedBytes: 0 };
    if (waiting.frames.length + waiting.refused >= MAX_FRAMES_PER_LINK) return link.close();
    if (!backlog.links.has(link)) link.pause?.();
    this.backlogs.set(link.peer, backlog);
    backlog.links.set(link, waiting);
    // A link with nothing waiting gets more room, so that a flood does not shut out those who share its key.
    const firstRoom = frame.length <= SMALL_FRAME_BYTES ? Infinity : 2 * this.maxWeight;
    if (backlog.weight + weightOf(frame) > (waiting.frames.length > 0 ? this.maxWeight : firstRoom)) {
      waiting.refusedBytes += frame.length;
      if (waiting.refused++ === 0) this.listener.refused(link);
    } else {
      waiting.frames.push(frame);
      backlog.weight += weightOf(frame);
    }
  }

  forget(link: Link): void {
    const backlog = this.backlogs.get(link.peer);
    if (!backlog) return;
    for (const frame of backlog.links.get(link)?.frames ?? []) backlog.weight -= weightOf(frame);
    backlog.links.delete(link);
    if (backlog.links.size === 0) this.backlogs.delete(link.peer);
  }

  private serve(link: Link, frame: Uint8Array | undefined, refusedBytes: number): void {
    const began = this.clock.monotonic();
    if (frame) this.listener.serve(link, frame);
    this.spentMs +=
      this.clock.monotonic() - began + ((frame?.length ?? 0) + refusedBytes) / READ_BYTES_PER_MS;
    this.requestTurn();
  }

  private requestTurn(): void {
    if (this.isTurnDue) return;
    this.isTurnDue = true;
    this.clock.defer(() => this.listener.guard(() => this.nextTurn()));
  }

  private nextTurn(): void {
    this.isTurnDue = false;
    // What ran over is owed, so that large frames get no more time than small ones.
    this.spentMs = Math.max(0, Math.min(this.spentMs - SLICE_MS, MAX_OWED_MS));
    if (this.spentMs > 0) this.requestTurn();
    for (const [key, backlog] of this.backlogs) {
      if (this.spentMs >= SLICE_MS) return;
      const [link, waiting] = backlog.links.entries().next().value!;
      const { frames, refusedBytes } = waiting;
      const frame = frames.shift();
      waiting.refused = waiting.refusedBytes = 0;
      if (frame) backlog.weight -= weightOf(frame);
      passTurn(backlog.links, link, frames.length > 0);
      passTurn(this.backlogs, key, backlog.links.size > 0);
      if (frames.length === 0) link.resume?.();
      this.serve(link, frame, refusedBytes);
    }
  }
}
