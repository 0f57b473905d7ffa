import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import { describeVersions, versionsOf } from '../machine/versions.ts';
import type { Link, PublicKey } from '../ports.ts';
import type { DurableState } from '../protocol/durable-state.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import {
  encodeMessage,
  type Message,
  type MessageOf,
  type PeerMessage,
  type ReplicaMessage,
} from '../wire/messages.ts';
import { Outbox } from './outbox.ts';
import type { Requester } from './reply-desk.ts';

const QUEUED_WINDOWS_PER_LINK = 8;
/** Beyond the first, the successions in one message stop at this size. */
const SUCCESSION_BYTES = 2 ** 18;
/** Over all of a client key's links. Beyond a quarter of it, each link gets one page at a time. */
const UNSENT_WINDOWS_PER_KEY = 16;

type Hello = MessageOf<'hello'>;

function describeCode({ machine, versions }: Hello): string {
  return `${JSON.stringify(machine)} ${describeVersions(versions)}`;
}

/** The links that clients have opened under one key. */
interface Account {
  /** Those with something unsent, beginning with the one that has waited longest for its reader. */
  readonly waiting: Set<Line>;
  unsentBytes: number;
}

/** One open link. A peer's link also carries the calls of the application that embeds it. */
export class Line implements Requester {
  readonly outbox: Outbox;
  /** Set when the peer runs another machine or configuration; it is then ignored. */
  mismatch: XPaxosError | undefined;
  /** For a peer: its index in this replica's epoch, and the epoch that it last said it was in. */
  index: ReplicaIndex | undefined;
  epoch: number | undefined;
  /** Once a frame has decoded, the other end is known to speak this wire version. */
  isUnderstood = false;
  private readonly maxUnsentBytes: number;
  private account: Account | undefined;
  private unsentBytes = 0;

  constructor(link: Link, windowBytes: number, account: Account | undefined) {
    const unit = Math.max(windowBytes, 2 ** 20);
    this.outbox = new Outbox(link, QUEUED_WINDOWS_PER_LINK * unit);
    this.maxUnsentBytes = UNSENT_WINDOWS_PER_KEY * unit;
    this.account = account;
  }

  get isBehind(): boolean {
    const isKeyBehind = (this.account?.unsentBytes ?? 0) > this.maxUnsentBytes / 4;
    return this.outbox.queuedBytes > 0 || (isKeyBehind && this.unsentBytes > 0);
  }

  /** Its hello divides what a peer sends by epoch. What may overtake that is signed, and names its own. */
  speaksOf(epoch: number, { type }: PeerMessage): boolean {
    return (this.epoch ?? epoch) === epoch || type === 'view' || type === 'report';
  }

  reply(message: ReplicaMessage): void {
    const { account } = this;
    this.outbox.send(encodeMessage(message));
    this.recount();
    for (const line of account?.waiting ?? []) {
      if (account!.unsentBytes <= this.maxUnsentBytes) return;
      line.leaveAccount();
      line.outbox.link.close();
    }
  }

  drained(): void {
    this.outbox.drain();
    this.account?.waiting.delete(this);
    this.recount();
  }

  leaveAccount(): void {
    if (this.account?.waiting.delete(this)) this.account.unsentBytes -= this.unsentBytes;
    this.account = undefined;
  }

  private recount(): void {
    const { account, outbox, unsentBytes: before } = this;
    if (!account) return;
    this.unsentBytes = outbox.queuedBytes + outbox.link.bufferedBytes;
    account.unsentBytes += this.unsentBytes - before;
    if (this.unsentBytes > 0) account.waiting.add(this);
  }
}

/** The open links of one replica. */
export class Switchboard {
  roster: Roster;
  private readonly machine: AnyMachine;
  private readonly state: DurableState;
  private readonly lines = new Map<Link, Line>();
  private readonly accounts = new Map<PublicKey, Account>();
  private readonly peers = new Map<ReplicaIndex, Line>();

  constructor(roster: Roster, machine: AnyMachine, state: DurableState) {
    this.roster = roster;
    this.machine = machine;
    this.state = state;
  }

  private get hello(): Hello {
    const { roster, machine, state } = this;
    return {
      type: 'hello',
      fingerprint: roster.fingerprint,
      // A START with no receipt may never have taken effect.
      founders: roster.founders ?? (state.receipt && state.start?.founders) ?? [],
      epoch: roster.epoch,
      machine: machine.name,
      versions: versionsOf(machine),
    };
  }

  get queuedBytes(): number {
    return [...this.lines.values()].reduce((sum, { outbox }) => sum + outbox.queuedBytes, 0);
  }

  get connected(): ReplicaIndex[] {
    return this.roster.peers.filter((peer) => this.peer(peer));
  }

  open(link: Link): Line {
    const line = new Line(
      link,
      this.roster.cluster.windowBytes,
      link.replica === undefined ? this.accountOf(link.peer) : undefined,
    );
    this.lines.set(link, line);
    this.greet(line);
    return line;
  }

  /** Tells everyone of a new epoch, also those who have no place in it. */
  enter(roster: Roster): void {
    const { epoch } = this.roster;
    this.roster = roster;
    this.peers.clear();
    for (const line of this.lines.values()) {
      this.teach(line, line.epoch ?? epoch);
      this.greet(line);
      if (roster.callerOf(line.outbox.link.peer)) continue;
      line.mismatch = new XPaxosError('UNAUTHORIZED', 'Its key is no longer in the cluster.');
      line.outbox.drain(Infinity);
      line.outbox.link.close();
    }
  }

  /** Sends the successions that someone in `epoch` lacks. To a peer they stand in for this replica's report. */
  teach(line: Line, epoch: number): void {
    let bytes = 0;
    const successions = this.roster.successions
      .slice(epoch)
      .filter(({ encoded }, index) => (bytes += encoded.length) <= SUCCESSION_BYTES || index === 0);
    if (successions.length === 0) return;
    line.outbox.sendFirst('epochs', encodeMessage({ type: 'epochs', successions }));
  }

  close(link: Link): Line | undefined {
    const line = this.lines.get(link);
    line?.leaveAccount();
    this.lines.delete(link);
    if (line?.index !== undefined) this.peers.delete(line.index);
    return line;
  }

  lineOf(link: Link): Line | undefined {
    return this.lines.get(link);
  }

  peer(index: ReplicaIndex): Line | undefined {
    const line = this.peers.get(index);
    return line?.mismatch ? undefined : line;
  }

  mismatchWith(peer: ReplicaIndex, hello: Hello): XPaxosError | undefined {
    const { machine, versions, fingerprint, founders } = hello;
    const own = this.hello;
    const name = this.roster.nameOf(peer);
    if (fingerprint !== own.fingerprint) {
      return new XPaxosError(
        'BAD_CONFIG',
        `${name} has another cluster file. Give every replica the same one.`,
      );
    }
    if (founders.length > 0 && own.founders.some((id, seat) => id !== founders[seat])) {
      return new XPaxosError(
        'WRONG_CLUSTER',
        `${name} holds another history: the cluster was founded twice, as when all replicas are started on empty directories. ` +
          'Keep every data directory. Stop all replicas of the unwanted history, and only then start them on the right directories.',
      );
    }
    if (machine === own.machine && versions.some((held) => own.versions.includes(held))) return undefined;
    const [theirs, ours] = [describeCode(hello), describeCode(own)];
    return new XPaxosError(
      'MACHINE_MISMATCH',
      `${name} runs ${theirs}, not ${ours}. Run one machine on every replica, with a version that all hold.`,
    );
  }

  send(to: readonly ReplicaIndex[], message: Message): void {
    const isUrgent =
      message.type === 'view' ||
      (message.type === 'report' &&
        this.roster.nameOf(message.report.header.signer) === this.state.identity!.replica);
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

  private greet(line: Line): void {
    const { link } = line.outbox;
    line.index = link.replica === undefined ? undefined : this.roster.indexOf(link.peer);
    if (line.index !== undefined) this.peers.set(line.index, line);
    line.reply(this.hello);
  }

  private accountOf(key: PublicKey): Account {
    const account = this.accounts.get(key) ?? { waiting: new Set<Line>(), unsentBytes: 0 };
    this.accounts.set(key, account);
    return account;
  }
}
