import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { Link } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { encodeMessage, type Message, type MessageOf, type ReplicaMessage } from '../wire/messages.ts';
import type { Identity } from '../wire/records.ts';
import { describeMachine, sameMachine } from '../wire/results.ts';
import { Outbox } from './outbox.ts';
import type { Requester } from './reply-desk.ts';

const QUEUED_WINDOWS_PER_LINK = 8;

type Hello = MessageOf<'hello'>;

/** One open link. A peer's link also carries the calls of the application that embeds it. */
export class Line implements Requester {
  readonly outbox: Outbox;
  /** Set when the peer runs another machine or configuration; it is then ignored. */
  mismatch: XPaxosError | undefined;

  constructor(link: Link, windowBytes: number) {
    this.outbox = new Outbox(link, QUEUED_WINDOWS_PER_LINK * Math.max(windowBytes, 2 ** 20));
  }

  get isBehind(): boolean {
    return this.outbox.queuedBytes > 0;
  }

  reply(message: ReplicaMessage): void {
    this.outbox.send(encodeMessage(message));
  }
}

/** The open links of one replica. */
export class Switchboard {
  private readonly roster: Roster;
  private readonly self: ReplicaIndex;
  private readonly hello: Hello;
  private readonly lines = new Map<Link, Line>();
  private readonly peers = new Map<ReplicaIndex, Line>();

  constructor(roster: Roster, { index, machine }: Identity) {
    this.roster = roster;
    this.self = index;
    this.hello = { type: 'hello', fingerprint: roster.fingerprint, machine };
  }

  get queuedBytes(): number {
    return [...this.lines.values()].reduce((sum, { outbox }) => sum + outbox.queuedBytes, 0);
  }

  open(link: Link): Line {
    const line = new Line(link, this.roster.cluster.windowBytes);
    this.lines.set(link, line);
    if (link.replica !== undefined) this.peers.set(link.replica, line);
    line.reply(this.hello);
    return line;
  }

  close(link: Link): Line | undefined {
    const line = this.lines.get(link);
    this.lines.delete(link);
    if (link.replica !== undefined) this.peers.delete(link.replica);
    return line;
  }

  lineOf(link: Link): Line | undefined {
    return this.lines.get(link);
  }

  peer(index: ReplicaIndex): Line | undefined {
    const line = this.peers.get(index);
    return line?.mismatch ? undefined : line;
  }

  mismatchWith(peer: ReplicaIndex, { machine, fingerprint }: Hello): XPaxosError | undefined {
    const name = this.roster.nameOf(peer);
    if (fingerprint !== this.hello.fingerprint) {
      return new XPaxosError(
        'BAD_CONFIG',
        `${name} has another cluster file. Give every replica the same one.`,
      );
    }
    if (sameMachine(machine, this.hello.machine)) return undefined;
    const [theirs, ours] = [describeMachine(machine), describeMachine(this.hello.machine)];
    return new XPaxosError(
      'MACHINE_MISMATCH',
      `${name} runs ${theirs}, not ${ours}. Run one machine on every replica.`,
    );
  }

  send(to: readonly ReplicaIndex[], message: Message): void {
    const isUrgent =
      message.type === 'view' || (message.type === 'report' && message.report.header.signer === this.self);
    let frame: Uint8Array | undefined;
    for (const index of to) {
      const outbox = this.peer(index)?.outbox;
      if (!outbox) continue;
      frame ??= encodeMessage(message);
      if (isUrgent) outbox.sendFirst(message.type, frame);
      else outbox.send(frame);
    }
  }

  tellEveryone(message: ReplicaMessage): void {
    const frame = encodeMessage(message);
    for (const { outbox } of this.lines.values()) outbox.send(frame);
  }

  /** Hands everything to the links, before they close. */
  flush(): void {
    for (const { outbox } of this.lines.values()) outbox.drain(Infinity);
  }
}
