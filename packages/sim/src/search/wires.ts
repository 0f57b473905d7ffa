import type { Crypto, Link } from '@xpaxos/core';
import { decodeMessage, type Message } from '@xpaxos/core/internal';
import type { Node } from '../world/network.ts';
import type { World } from '../world/world.ts';

/** The least time that a frame takes. Several syncs fit into it, and fifty of it into Δ. */
export const HOP_MS = 5;
export const SYNC_MS = 1;
const RECONNECT_MS = 2;

export interface Transfer {
  readonly from: Node;
  readonly to: Node;
  readonly frame: Uint8Array;
  readonly message: Message;
}

export interface Dispatcher {
  /** How long the frame takes, or undefined if it is withheld. */
  sent(transfer: Transfer): number | undefined;
  /** Called just before the frame is received. A reset made in here loses it. */
  arriving(transfer: Transfer): void;
}

/** Between two keys, whichever hosts hold them. */
interface Connection {
  isOpen: boolean;
  resets: number;
}

/**
 * Ordered connections on which both copies of a twin stand behind one end. The simulator's own network gives a
 * peer one copy at a time and breaks the connection to switch, which would end the view that the switch is aimed at.
 */
export class Wires {
  private readonly world: World;
  private readonly nodes: readonly Node[];
  private readonly copies: readonly Node[];
  private readonly dispatcher: Dispatcher;
  private readonly links = new Map<string, Link>();
  private readonly connections = new Map<string, Connection>();

  /** Takes every node off the world's network. */
  constructor(world: World, copies: readonly Node[], dispatcher: Dispatcher) {
    this.world = world;
    this.nodes = world.network.nodes.splice(0);
    this.copies = copies;
    this.dispatcher = dispatcher;
  }

  openAll(): void {
    for (const node of this.nodes) this.openEndsOf(node);
  }

  /** For a node that has just started. Its peers notice nothing. */
  openEndsOf(node: Node): void {
    for (const peer of this.peersOf(node)) this.open(node, peer);
  }

  /** Loses what is on the way, and reconnects. The twin's copies are not told. */
  reset(a: Node, b: Node): void {
    const connection = this.connectionOf(a, b);
    if (!connection.isOpen) return;
    this.sever(a, b);
    const { resets } = connection;
    this.world.scheduler.after(RECONNECT_MS, () => {
      if (connection.resets !== resets) return;
      connection.isOpen = true;
      for (const [node, peer] of this.correctEnds(a, b)) this.open(node, peer);
    });
  }

  /** Makes a copy believe that its connection broke for a moment. */
  feignReset(copy: Node, peer: Node): void {
    const link = this.links.get(endOf(copy, peer))!;
    copy.running?.events.closed(link);
    copy.running?.events.opened(link);
  }

  sever(a: Node, b: Node): void {
    const connection = this.connectionOf(a, b);
    connection.isOpen = false;
    connection.resets++;
    for (const [node, peer] of this.correctEnds(a, b)) {
      const link = this.links.get(endOf(node, peer));
      this.links.delete(endOf(node, peer));
      if (link) node.running?.events.closed(link);
    }
  }

  /** One node for each key that it talks to. */
  peersOf(node: Node): Node[] {
    return this.nodes.filter((peer) => peer.replica !== node.replica && peer !== this.copies[1]);
  }

  private correctEnds(a: Node, b: Node): (readonly [Node, Node])[] {
    return [[a, b] as const, [b, a] as const].filter(([node]) => !this.copies.includes(node));
  }

  private connectionOf(a: Node, b: Node): Connection {
    const name = [identityOf(a), identityOf(b)].sort().join();
    if (!this.connections.has(name)) this.connections.set(name, { isOpen: true, resets: 0 });
    return this.connections.get(name)!;
  }

  private open(from: Node, peer: Node): void {
    const connection = this.connectionOf(from, peer);
    const routes = this.nodes
      .filter(({ publicKey }) => publicKey === peer.publicKey)
      .map((to) => ({ to, end: endOf(to, from), lastArrival: 0 }));
    const send = (frame: Uint8Array): void => {
      if (!connection.isOpen) return;
      const { crypto, scheduler } = this.world;
      const { resets } = connection;
      const message = read(frame, crypto);
      for (const route of routes) {
        const transfer = { from, to: route.to, frame, message };
        const delay = this.dispatcher.sent(transfer);
        if (delay === undefined) continue;
        route.lastArrival = Math.max(route.lastArrival, scheduler.now + delay);
        scheduler.at(route.lastArrival, () => {
          if (connection.resets === resets) this.dispatcher.arriving(transfer);
          if (connection.resets === resets)
            route.to.running?.events.received(this.links.get(route.end)!, frame);
        });
      }
    };
    const close = (): never => {
      throw new Error(`${from.name} closed a link, as if it were congested.`);
    };
    const link = { peer: peer.publicKey, replica: peer.replica, bufferedBytes: 0, send, close };
    this.links.set(endOf(from, peer), link);
    from.running?.events.opened(link);
  }
}

const MAX_REMEMBERED_FRAMES = 20_000;
const remembered = new Map<string, Message>();

/** For the dispatcher only: replicas decode for themselves. Most frames recur from schedule to schedule. */
function read(frame: Uint8Array, crypto: Crypto): Message {
  const text = textOf(frame);
  if (remembered.size > MAX_REMEMBERED_FRAMES) remembered.clear();
  const message = remembered.get(text) ?? decodeMessage(frame, crypto)!;
  remembered.set(text, message);
  return message;
}

export function textOf(frame: Uint8Array): string {
  return Buffer.from(frame.buffer, frame.byteOffset, frame.length).toString('latin1');
}

function identityOf({ replica, name }: Node): string {
  return replica === undefined ? name : `r${replica}`;
}

function endOf(node: Node, peer: Node): string {
  return `${node.name}>${identityOf(peer)}`;
}
