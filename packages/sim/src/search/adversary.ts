import type { Message } from '@xpaxos/core/internal';
import type { Node } from '../world/network.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { Cast } from './cast.ts';
import type { Chooser, Kind, Option } from './choice-tree.ts';
import { AMNESIAS, CLIENT_PARTITIONS, DELAYS, IN_STEP, NO, X, Y, YES } from './options.ts';
import { preferring, REPLICA_PARTITIONS, SLOWEST_MS, type Partition } from './options.ts';
import { HOP_MS, textOf, Wires, type Dispatcher, type Transfer } from './wires.ts';

export const VIEWS = 3;

/** These always take their link's usual time. */
const BACKGROUND = new Set<Message['type']>(['heartbeat', 'hello', 'view-started', 'fault']);

interface Ending extends Option {
  readonly act?: () => void;
}

function nameOf(message: Message): string {
  return message.type === 'statement' ? message.statement.kind : message.type;
}

function placeOf(node: Node, among: readonly Node[]): number {
  return among.indexOf(node);
}

/** Controls the twin and the network, within the fault budget, and takes each decision from a Chooser. */
export class Adversary implements Dispatcher {
  readonly wires: Wires;
  /** Sees each frame that is sent, withheld or not. */
  onSent: ((transfer: Transfer) => void) | undefined;
  /** The frame that was received last. */
  latest: Transfer | undefined;
  /** When the last frame that is not background arrives. */
  busyUntil = 0;
  private readonly cast: Cast;
  private readonly chooser: Chooser;
  /** The view under attack: 0 while the cluster is set up, and beyond VIEWS once the attack is over. */
  private view = 0;
  private readonly partitions: Partition[] = [IN_STEP];
  private clientPartition = IN_STEP;
  private isPairSlow = false;
  /** While both copies are heard: what either has said, since a mere repeat would hide the equivocation. */
  private said: Map<string, Node> | undefined;

  constructor(cast: Cast, chooser: Chooser) {
    this.cast = cast;
    this.chooser = chooser;
    this.wires = new Wires(cast.simulation.world, cast.copies, this);
  }

  /** Called as the first correct replica enters the view, before anything of it is sent. */
  enter(view: number): void {
    const { cast } = this;
    const isSo = (subject: string): boolean =>
      this.choose('faults', `view ${view}, ${subject}`, [NO, YES]) === YES;
    const [primary, follower] = cast.membersOf(view).map(({ replica }) => replica === cast.twin);
    this.view = view;
    this.partitionOf(view);
    this.clientPartition = primary
      ? this.choose('faults', `view ${view}, c0 and c1 are wired to`, CLIENT_PARTITIONS)
      : CLIENT_PARTITIONS[0]!;
    this.said = (primary || follower) && isSo('both copies are heard') ? new Map() : undefined;
    this.isPairSlow = isSo('the correct pair is slow');
    const { copy } = this.choose('faults', `view ${view}, the copy that loses its disk`, AMNESIAS);
    if (copy === undefined) return;
    cast.startAfresh(cast.copies[copy]!);
    this.wires.openEndsOf(cast.copies[copy]!);
  }

  /**
   * For a view that has nothing left to do. By default a copy suspects it, since a correct replica that hears
   * of the next view only from the other needs the whole of the 2Δ wait.
   */
  endView(): void {
    const { copies, twin } = this.cast;
    const fellows = this.cast.membersOf(this.view).filter(({ replica }) => replica !== twin);
    const suspicions = (fellows.length === 1 ? [Y, X] : []).map((copy) => ({
      name: `${copies[copy]!.name} suspects it`,
      act: () => this.wires.feignReset(copies[copy]!, fellows[0]!),
    }));
    this.choose('faults', `view ${this.view}, when it is idle`, [...suspicions, ...this.endings()]).act?.();
  }

  breakConnection(): void {
    const [primary, follower] = this.cast.membersOf(this.view);
    this.wires.reset(primary!, follower!);
  }

  /** The correct pair must go on alone, from what it holds. */
  withdraw(): void {
    const { copies } = this.cast;
    this.view = Infinity;
    this.isPairSlow = false;
    for (const copy of copies) copy.crash();
    for (const peer of this.wires.peersOf(copies[0]!)) this.wires.sever(copies[0]!, peer);
  }

  sent(transfer: Transfer): number | undefined {
    this.onSent?.(transfer);
    if (!this.passes(transfer)) return undefined;
    const { from, to, message } = transfer;
    const isSlow = this.isPairSlow && this.isCorrect(from) && this.isCorrect(to);
    const usual = isSlow ? SLOWEST_MS : HOP_MS;
    if (BACKGROUND.has(message.type)) return usual;
    const isOpen = this.isAttacking && !isSlow && this.isCorrect(to);
    const ms = isOpen ? this.choose('delays', this.describe(transfer), DELAYS).ms : usual;
    this.busyUntil = Math.max(this.busyUntil, this.cast.simulation.world.scheduler.now + ms);
    return ms;
  }

  arriving(transfer: Transfer): void {
    const { from, to, message } = (this.latest = transfer);
    if (BACKGROUND.has(message.type)) return;
    const { roster, trace } = this.cast.simulation.world;
    trace?.(to.name, `is reached by ${nameOf(message)} from ${from.name}`);
    const isMember = ({ replica }: Node): boolean =>
      replica !== undefined && roster.isMember(replica, this.view);
    if (!this.isAttacking || this.cast.view !== this.view || !isMember(from) || !isMember(to)) return;
    // A frame for both copies is one moment, not two.
    if (to === this.cast.copies[Y] && this.passes({ ...transfer, to: this.cast.copies[X]! })) return;
    const endings = [{ name: 'arrives' }, ...this.endings()];
    this.choose<Ending>('faults', this.describe(transfer), endings).act?.();
  }

  private get isAttacking(): boolean {
    return this.view >= 1 && this.view <= VIEWS;
  }

  private isCorrect(node: Node): boolean {
    return node.replica !== undefined && node.replica !== this.cast.twin;
  }

  private describe({ from, to, message }: Transfer): string {
    const { now } = this.cast.simulation.world.scheduler;
    return `view ${this.view}, at ${now} ms, ${nameOf(message)} from ${from.name} to ${to.name}`;
  }

  private choose<T extends Option>(kind: Kind, subject: string, options: readonly T[]): T {
    const option = this.chooser.choose(kind, subject, options);
    if (option !== options[0]) this.cast.simulation.world.trace?.('**', `${subject}: ${option.name}`);
    return option;
  }

  /** A restart during a view change would make a second faulty replica, which is anarchy. */
  private endings(): Ending[] {
    const members = this.cast.membersOf(this.view);
    const started = members.filter(
      (member) => this.isCorrect(member) && member.state!.startView === this.view,
    );
    return [
      { name: "the members' connection breaks", act: () => this.breakConnection() },
      ...started.map((member) => ({ name: `${member.name} restarts`, act: () => this.restart(member) })),
    ];
  }

  private restart(replica: SimReplica): void {
    replica.crash();
    for (const peer of this.wires.peersOf(replica)) this.wires.reset(replica, peer);
    replica.start();
  }

  /** Chosen when first needed, which may be early: a copy can run ahead of the correct pair. */
  private partitionOf(view: number): Partition | undefined {
    const { partitions } = this;
    while (partitions.length <= Math.min(view, VIEWS)) {
      const names = this.cast.correct.map(({ name }) => name).join(' and ');
      const options = preferring(partitions.at(-1)!, REPLICA_PARTITIONS);
      partitions.push(this.choose('rewirings', `view ${partitions.length}, ${names} are wired to`, options));
    }
    return partitions[view];
  }

  /** A replica's frame goes by the partition of the view that its sender is in. */
  private passes({ from, to, frame }: Transfer): boolean {
    const { copies, correct, clients } = this.cast;
    const [speaker, listener] = [placeOf(from, copies), placeOf(to, copies)];
    if (speaker < 0 && listener < 0) return true;
    const peer = speaker < 0 ? from : to;
    const sender = copies[speaker] ?? correct[placeOf(from, correct)];
    const wiring = this.isCorrect(peer)
      ? this.partitionOf(this.view === 0 ? 0 : sender!.state!.view)?.wirings[placeOf(peer, correct)]
      : this.clientPartition.wirings[placeOf(peer, clients)];
    if (!wiring) return false;
    if (speaker < 0) return wiring.heardBy.includes(listener);
    if (!this.said || !this.isCorrect(peer)) return wiring.hears === speaker;
    const saying = to.name + textOf(frame);
    if (!this.said.has(saying)) this.said.set(saying, from);
    return this.said.get(saying) === from;
  }
}
