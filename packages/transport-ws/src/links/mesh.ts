import type { LinkEvents, PublicKey, ReplicaConfig, Transport } from '@xpaxos/core';
import { hostOf } from './address.ts';
import { ClientSeats } from './client-seats.ts';
import { Answer } from './handshake.ts';
import type { HandshakeOptions } from './handshake.ts';
import type { ConnectionLimits } from './limits.ts';
import { Lobby } from './lobby.ts';
import type { Hello } from './messages.ts';
import { Peer } from './peer.ts';
import type { PeerHost } from './peer.ts';
import { SocketLink } from './socket-link.ts';
import type { Socket } from './socket.ts';

export type MeshOptions = HandshakeOptions & ConnectionLimits;

/**
 * All the links of one process. Both replicas of a pair dial, and they end up with the same single link:
 *
 * - A replica dials only while it has no link, and opening a link cancels every other handshake with
 *   that peer. So a proof that arrives while a link is open shows that the peer has lost that link,
 *   and the new connection replaces it.
 * - When two proofs cross, the dial of the lower index wins (`Peer.defendsDial`).
 */
export class Mesh {
  private readonly options: MeshOptions;
  private readonly host: PeerHost;
  private peers: Peer[];
  private readonly lobby: Lobby<Answer>;
  private readonly seats: ClientSeats;
  private readonly links = new Set<SocketLink>();
  /** Undefined once closed. */
  private events: LinkEvents | undefined;

  constructor(options: MeshOptions, events: LinkEvents, connect: (replica: ReplicaConfig) => Socket) {
    this.options = options;
    this.events = events;
    this.lobby = new Lobby(
      options.maxHandshakes,
      options.cluster.replicas.map(({ address }) => hostOf(address)),
    );
    this.seats = new ClientSeats(options, options.maxFrameBytes);
    this.host = {
      options,
      connect,
      welcomed: (peer, socket) => {
        this.openToReplica(peer, socket);
      },
      unreachable: (peer, reason) => this.events?.unreachable(peer.index, reason),
    };
    this.peers = options.cluster.replicas
      .map((config, index) => new Peer(index, config, this.host))
      .filter(({ index }) => index !== options.replica);
  }

  start(): void {
    if (this.events) for (const peer of this.peers) peer.startDialing();
  }

  update(members: Parameters<Transport['update']>[0]): void {
    if (!this.events) return;
    // Handshakes that are under way share these.
    const { cluster, replica } = Object.assign(this.options, members);
    const earlier = new Map(this.peers.map((peer) => [peer.config.publicKey, peer]));
    this.lobby.expect(cluster.replicas.map(({ address }) => hostOf(address)));
    this.peers = cluster.replicas.flatMap((config, index) => {
      if (index === replica) return [];
      const peer = earlier.get(config.publicKey) ?? new Peer(index, config, this.host);
      if (earlier.delete(config.publicKey)) peer.reseat(index, config);
      else peer.startDialing();
      return peer;
    });
    for (const peer of earlier.values()) peer.stopDialing();
  }

  /** Takes a connection that somebody has just made to this replica. */
  accept(socket: Socket): void {
    if (!this.events) {
      socket.destroy();
      return;
    }
    const answer: Answer = new Answer(socket, this.options, {
      proved: (hello) => {
        this.admit(answer, hello);
      },
      ended: () => this.lobby.leave(answer),
    });
    this.lobby.enter(answer, socket.source ?? '');
  }

  close(): void {
    this.events = undefined;
    for (const peer of this.peers) peer.stopDialing();
    for (const answer of this.lobby.waiting()) answer.cancel();
    for (const link of this.links) link.close();
  }

  private admit(answer: Answer, hello: Hello): void {
    const peer = this.peers.find((candidate) => isFrom(hello, candidate));
    if (!peer) this.admitClient(answer, hello.dialer);
    else if (peer.defendsDial()) answer.refuse('crossed');
    else this.openToReplica(peer, answer.welcome());
  }

  private admitClient(answer: Answer, key: PublicKey): void {
    const refusal = this.seats.refusalFor(key);
    if (refusal) answer.refuse(refusal);
    else this.open(answer.welcome(), key, undefined);
  }

  private openToReplica(peer: Peer, socket: Socket): void {
    if (socket.source !== undefined) this.lobby.sawReplica(peer.index, socket.source);
    for (const answer of this.lobby.waiting()) if (isFrom(answer.hello, peer)) answer.cancel();
    peer.link?.drop();
    // The listener of `closed` may have closed the transport.
    if (this.events) this.open(socket, peer.config.publicKey, peer);
    else socket.destroy();
  }

  private open(socket: Socket, key: PublicKey, peer: Peer | undefined): void {
    const seat = peer ? undefined : this.seats.take(key);
    const link: SocketLink = new SocketLink(socket, key, peer?.index, {
      received: (_, frame) => this.events?.received(link, frame),
      drained: () => this.events?.drained(link),
      arriving: (bytes) => {
        if (seat && !seat.hold(bytes)) link.drop();
      },
      closed: () => {
        seat?.leave();
        this.links.delete(link);
        if (!this.events) return;
        if (peer && this.peers.includes(peer)) peer.unlinked();
        this.events.closed(link);
      },
    });
    this.links.add(link);
    peer?.linked(link);
    this.events?.opened(link);
  }
}

function isFrom(hello: Hello | undefined, peer: Peer): boolean {
  return hello?.role === 'replica' && hello.dialer === peer.config.publicKey;
}
