import { XPaxosError, type Cluster, type Link, type LinkEvents } from '@xpaxos/core';
import type { Process } from './process.ts';
import type { Scheduler } from './scheduler.ts';

/** A machine on the network. Twins are two nodes with one key and replica index. */
export interface Node {
  readonly name: string;
  readonly publicKey: string;
  readonly replica: number | undefined;
  /** Whom its transport dials and admits. */
  readonly members: Pick<Cluster, 'replicas' | 'clients'>;
  /** Set while a program runs on it. */
  readonly running: { readonly process: Process; readonly events: LinkEvents } | undefined;
}

/** Sees each frame as it is sent, and returns the frames to send in its place. */
export type Tap = (from: Node, to: Node, frame: Uint8Array) => readonly Uint8Array[];

/** Sees each frame that really leaves: after the taps, and those that were injected. */
export type Watcher = (from: Node, to: Node, frame: Uint8Array) => void;

/** A stalled link looks full, as a socket would, so that the sender's own queues fill. */
const STALLED_BUFFER_BYTES = 2 ** 30;

function areAcquainted(a: Node, b: Node): boolean {
  const knows = ({ members }: Node, other: Node): boolean =>
    [members.replicas, members.clients].some((list) =>
      list.some(({ publicKey }) => publicKey === other.publicKey),
    );
  return knows(a, b) && knows(b, a);
}

/** One end of a connection. */
class End implements Link {
  readonly peer: string;
  readonly replica: number | undefined;
  readonly owner: Node;
  readonly route: Route;
  readonly program: NonNullable<Node['running']>;
  other!: End;
  isOpen = true;
  lastArrival = 0;
  isClogged = false;
  /** Frames that it sent into a cut. They arrive if that heals before the connection ends. */
  readonly held: Uint8Array[] = [];
  private readonly network: Network;

  constructor(network: Network, owner: Node, remote: Node, route: Route) {
    this.route = route;
    this.network = network;
    this.owner = owner;
    this.program = owner.running!;
    this.peer = remote.publicKey;
    this.replica = remote.replica;
  }

  get bufferedBytes(): number {
    return this.isClogged || this.held.length > 8 ? STALLED_BUFFER_BYTES : 0;
  }

  send(frame: Uint8Array): void {
    if (this.isOpen) this.network.transmit(this, frame);
  }

  close(): void {
    // Whoever has lost its seat is told so first.
    if (areAcquainted(this.owner, this.other.owner)) this.network.reset(this.owner, this.other.owner);
    else this.network.hangUp(this);
  }

  tell(event: (events: LinkEvents) => void): void {
    this.program.process.deliver(() => event(this.program.events));
  }
}

/** One direction between two nodes. */
interface Route {
  /** The sender's end of their connection. */
  end: End | undefined;
  isCut: boolean;
}

/** Connections that keep order, with delays, stalls, resets and lost frames. They redial as the real transport does. */
export class Network {
  readonly nodes: Node[] = [];
  readonly taps = new Set<Tap>();
  readonly watchers = new Set<Watcher>();
  /** The delay of the next frame. */
  latency: (from: Node, to: Node) => number;
  /** Whether two nodes are meant to talk. With twins, each peer gets at most one of them. */
  isWired: (a: Node, b: Node) => boolean = () => true;
  private readonly scheduler: Scheduler;
  private readonly routes = new Map<Node, Map<Node, Route>>();
  private isDialDue = false;
  private draining: End | undefined;

  constructor(scheduler: Scheduler, latency: (from: Node, to: Node) => number) {
    this.scheduler = scheduler;
    this.latency = latency;
  }

  isConnected(a: Node, b: Node): boolean {
    return this.route(a, b).end !== undefined;
  }

  /** Frames from `from` to `to` stall, and no new connection forms. Neither end is told. */
  cut(from: Node, to: Node): void {
    this.route(from, to).isCut = true;
  }

  mend(from: Node, to: Node): void {
    const route = this.route(from, to);
    if (!route.isCut) return;
    route.isCut = false;
    const { end } = route;
    if (end && end.held.length > 0) {
      for (const frame of end.held.splice(0)) this.arrive(end, frame);
      end.tell((events) => events.drained(end));
    }
    this.dialSoon();
  }

  mendAll(): void {
    for (const from of this.nodes) for (const to of this.nodes) this.mend(from, to);
  }

  /** The connection looks full for `ms`, so frames wait in the sender's own queues. That wait is all their delay. */
  clog(from: Node, to: Node, ms: number): void {
    const { end } = this.route(from, to);
    if (!end || end.isClogged) return;
    end.isClogged = true;
    this.scheduler.after(ms, () => {
      end.isClogged = false;
      this.draining = end;
      if (end.isOpen) end.tell((events) => events.drained(end));
      this.draining = undefined;
    });
  }

  /** Ends the connection, loses what was in it, and tells both ends. */
  reset(a: Node, b: Node): void {
    const { end } = this.route(a, b);
    if (!end) return;
    for (const each of [end, end.other]) {
      each.isOpen = false;
      each.route.end = undefined;
      this.scheduler.after(0, () => each.tell((events) => events.closed(each)));
    }
    this.dialSoon();
  }

  /** The program on `node` has ended. Its peers hear of that after what it had sent, or after a power cut not at all. */
  ended(node: Node, isSilent: boolean): void {
    for (const peer of isSilent ? [] : this.nodes) {
      const { end } = this.route(node, peer);
      if (end) this.hangUp(end);
    }
  }

  hangUp(end: End): void {
    this.afterFramesOf(end, () => {
      if (end.isOpen && !end.route.isCut) this.reset(end.owner, end.other.owner);
    });
  }

  /** Sends a frame that no tap sees, if the two are connected. */
  inject(from: Node, to: Node, frame: Uint8Array): void {
    const { end } = this.route(from, to);
    if (end) this.carry(end, frame);
  }

  transmit(end: End, frame: Uint8Array): void {
    const [from, to] = [end.owner, end.other.owner];
    let frames: readonly Uint8Array[] = [frame];
    for (const tap of this.taps) {
      frames =
        frames.length === 1 ? tap(from, to, frames[0]!) : frames.flatMap((each) => tap(from, to, each));
    }
    for (const each of frames) this.carry(end, each);
  }

  /** Call this after any change to what runs or to `isWired`. */
  dialSoon(): void {
    if (this.isDialDue) return;
    this.isDialDue = true;
    this.scheduler.after(1, () => {
      this.isDialDue = false;
      this.dial();
    });
  }

  private route(from: Node, to: Node): Route {
    let outgoing = this.routes.get(from);
    if (!outgoing) this.routes.set(from, (outgoing = new Map<Node, Route>()));
    let route = outgoing.get(to);
    if (!route) outgoing.set(to, (route = { end: undefined, isCut: false }));
    return route;
  }

  private carry(end: End, frame: Uint8Array): void {
    for (const watcher of this.watchers) watcher(end.owner, end.other.owner, frame);
    this.afterFramesOf(end, () => this.arrive(end, frame));
  }

  private afterFramesOf(end: End, action: () => void): void {
    const delay = end === this.draining ? 0 : this.latency(end.owner, end.other.owner);
    end.lastArrival = Math.max(end.lastArrival, this.scheduler.now + delay);
    this.scheduler.at(end.lastArrival, action);
  }

  private arrive(end: End, frame: Uint8Array): void {
    if (!end.isOpen) return;
    const { other } = end;
    if (end.route.isCut) end.held.push(frame);
    else other.tell((events) => events.received(other, frame));
  }

  private dial(): void {
    const pairs: (readonly [Node, Node])[] = [];
    for (const [index, a] of this.nodes.entries()) {
      for (const b of this.nodes.slice(index + 1)) if (a.replica !== b.replica) pairs.push([a, b]);
    }
    const stale = pairs.filter(([a, b]) => this.isStale(a, b));
    for (const [a, b] of stale) this.reset(a, b);
    // Their `closed` events come first, and a reset dials again.
    if (stale.length > 0) return;
    for (const [a, b] of pairs) if (!this.isConnected(a, b) && this.canConnect(a, b)) this.connect(a, b);
    for (const node of this.nodes) this.reportUnreachable(node);
  }

  private isStale(a: Node, b: Node): boolean {
    const { end } = this.route(a, b);
    if (!end) return false;
    const hasRestarted = end.program !== a.running || end.other.program !== b.running;
    return !this.isWired(a, b) || (hasRestarted && this.canConnect(a, b));
  }

  private canConnect(a: Node, b: Node): boolean {
    const isCut = this.route(a, b).isCut || this.route(b, a).isCut;
    return (
      a.running !== undefined &&
      b.running !== undefined &&
      !isCut &&
      this.isWired(a, b) &&
      areAcquainted(a, b)
    );
  }

  private connect(a: Node, b: Node): void {
    const ends = [new End(this, a, b, this.route(a, b)), new End(this, b, a, this.route(b, a))] as const;
    [ends[0].other, ends[1].other] = [ends[1], ends[0]];
    for (const end of ends) end.route.end = end;
    for (const end of ends) end.tell((events) => events.opened(end));
  }

  private reportUnreachable(node: Node): void {
    const { running } = node;
    if (!running) return;
    const isLinked = (peer: Node): boolean => this.route(node, peer).end?.program === running;
    const linked = new Set([node, ...this.nodes.filter(isLinked)].map(({ publicKey }) => publicKey));
    const { members } = node;
    for (const [replica, { publicKey }] of members.replicas.entries()) {
      if (linked.has(publicKey)) continue;
      running.process.deliver(
        () => node.members === members && running.events.unreachable(replica, NO_ROUTE),
      );
    }
  }
}

const NO_ROUTE = new XPaxosError('UNREACHABLE', 'A replica cannot be reached on the simulated network.');
