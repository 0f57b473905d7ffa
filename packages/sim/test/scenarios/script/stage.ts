import type { AnyMachine } from '@xpaxos/core';
import {
  decodeMessage,
  encodeMessage,
  type Message,
  type MessageOf,
  type Notice,
} from '@xpaxos/core/internal';
import { Violation } from '../../../src/checkers/violation.ts';
import { Simulation } from '../../../src/simulation.ts';
import type { Node } from '../../../src/world/network.ts';
import type { WorldOptions } from '../../../src/world/world.ts';
import { Budget } from './budget.ts';
import { diary, writing } from './diary.ts';
import { Liar } from './liar.ts';

export interface StageOptions extends WorldOptions {
  /** Those that will lie at some point. The checkers ignore them throughout. */
  readonly liars?: readonly number[];
  /** The diary, with more handlers. */
  readonly machine?: AnyMachine;
}

/** Which messages. A number stands for a replica, and what is left out matches anything. */
export interface Route<Type extends Message['type'] = Message['type']> {
  readonly from?: number | Node;
  readonly to?: number | Node;
  readonly type?: Type;
}

interface Sent {
  readonly from: Node;
  readonly to: Node;
  readonly message: Message;
}

const PATIENCE_IN_DELTAS = 400;

function matches(route: Route, { from, to, message }: Sent) {
  const is = (wanted: Route['from'], node: Node) =>
    wanted === undefined || wanted === node || wanted === node.replica;
  return is(route.from, from) && is(route.to, to) && (route.type ?? message.type) === message.type;
}

/**
 * A cluster that keeps a diary, with the verbs that scenarios are told in. Groups, primary first, are
 * - of 3 replicas: view 1 is 0 1, view 2 is 1 2, view 3 is 2 0, and so round again;
 * - of 5 replicas: view 1 is 0 1 2, view 2 is 1 2 3, view 3 is 2 3 4, view 4 is 3 4 0;
 * - of 7 replicas: view 1 is 0 1 2 3, view 2 is 1 2 3 4, view 3 is 2 3 4 5.
 */
export class Stage extends Simulation {
  readonly budget = new Budget(this.world.roster.t);
  private readonly traffic: Sent[] = [];
  private readonly notices: { readonly replica: number; readonly notice: Notice }[] = [];

  constructor({ liars = [], machine = diary, ...options }: StageOptions = {}) {
    super(machine, options);
    for (const liar of liars) this.referee.byzantine.add(liar);
    this.noticeListeners.add((host, notice) => this.budget.noticed(host.replica, notice));
    this.noticeListeners.add(({ replica }, notice) => this.notices.push({ replica, notice }));
    this.rewrite({}, (message, to, from) => {
      this.traffic.push({ from, to, message });
      return [message];
    });
  }

  /** A cluster in its first view, on which every replica has applied and stored the word "first". */
  static open(options?: StageOptions) {
    const stage = new Stage(options);
    stage.write('first');
    stage.wait(1);
    return stage;
  }

  host(replica: number) {
    return this.replicas[replica]!;
  }

  wait(deltas: number) {
    this.run(deltas * this.world.delta);
  }

  override runUntil(isDone: () => boolean, otherwise = 'the scenario did not get to its next step') {
    if (!this.run(PATIENCE_IN_DELTAS * this.world.delta, isDone)) throw new Violation('progress', otherwise);
  }

  /** Does not wait for the answer. */
  begin(word: string, client = this.client) {
    return this.submit(writing(word), client.core);
  }

  write(word: string, client = this.client) {
    return this.finish(this.begin(word, client));
  }

  /** Everything that was sent so far, whether or not it arrived. */
  sent<Type extends Message['type']>(route: Route<Type>) {
    return this.traffic
      .filter((each) => matches(route, each))
      .map(({ message }) => message as MessageOf<Type>);
  }

  /** The notices of one type that a replica has given, in all its runs. */
  noted<Type extends Notice['type']>(replica: number, type: Type) {
    return this.notices
      .filter((each) => each.replica === replica && each.notice.type === type)
      .map(({ notice }) => notice as Extract<Notice, { type: Type }>);
  }

  /** Runs up to the moment at which the next such message is sent. */
  next<Type extends Message['type']>(route: Route<Type>, fits = (_message: MessageOf<Type>) => true) {
    let found: MessageOf<Type> | undefined;
    let looked = this.traffic.length;
    this.runUntil(() => {
      for (const each of this.traffic.slice(looked)) {
        const message = each.message as MessageOf<Type>;
        if (matches(route, each) && fits(message)) found ??= message;
      }
      looked = this.traffic.length;
      return found !== undefined;
    });
    return found!;
  }

  /** Replaces messages until the returned function is called. */
  rewrite<Type extends Message['type']>(
    route: Route<Type>,
    change: (message: MessageOf<Type>, to: Node, from: Node) => readonly Message[],
  ) {
    const { network, crypto } = this.world;
    const tap = (from: Node, to: Node, frame: Uint8Array) => {
      const message = decodeMessage(frame, crypto);
      if (!message || !matches(route, { from, to, message })) return [frame];
      const changed = change(message as MessageOf<Type>, to, from);
      return changed.map((each) => (each === message ? frame : encodeMessage(each)));
    };
    network.taps.add(tap);
    return () => void network.taps.delete(tap);
  }

  drop(route: Route) {
    return this.rewrite(route, () => []);
  }

  /** Keeps messages back, for however long, until the returned function sends them. It says how many. */
  hold(route: Route) {
    const held: Sent[] = [];
    const stop = this.rewrite(route, (message, to, from) => {
      held.push({ from, to, message });
      return [];
    });
    return () => {
      stop();
      for (const { from, to, message } of held) this.send(from, [to], message);
      return held.length;
    };
  }

  send(from: Node, to: readonly Node[], message: Message) {
    for (const node of to) this.world.network.inject(from, node, encodeMessage(message));
  }

  /** Holds up one direction of a link until the returned function is called, which must be within Δ. */
  delay(from: number, to: number) {
    const { network, scheduler, delta } = this.world;
    const since = scheduler.now;
    network.cut(this.host(from), this.host(to));
    return () => {
      if (scheduler.now - since >= delta) throw new Error('That delay was a partition.');
      network.mend(this.host(from), this.host(to));
    };
  }

  /** Every message between the two takes just under Δ, so both still count as correct. */
  slowLink(a: number, b: number) {
    const { network, delta } = this.world;
    const usual = network.latency;
    const isOnLink = ({ replica }: Node) => replica === a || replica === b;
    network.latency = (from, to) => (isOnLink(from) && isOnLink(to) ? 0.9 * delta : usual(from, to));
  }

  /** Nothing that it sends reaches another replica. */
  muffle(replica: number) {
    this.budget.leaves(replica);
    for (const other of this.replicas) this.world.network.cut(this.host(replica), other);
  }

  isolate(replica: number) {
    this.budget.leaves(replica);
    this.partition([replica]);
  }

  /** Ends its isolation. What it had sent in the meantime is lost. */
  reconnect(replica: number) {
    const { network } = this.world;
    this.budget.returns(replica);
    for (const other of this.replicas) {
      network.reset(this.host(replica), other);
      network.mend(this.host(replica), other);
      network.mend(other, this.host(replica));
    }
  }

  /** What it had not synced is lost, and its peers are not told. */
  powerOff(replica: number) {
    this.budget.leaves(replica);
    this.host(replica).cutPower();
    this.host(replica).disk.unhang();
  }

  powerOn(replica: number) {
    this.budget.returns(replica);
    this.host(replica).start();
  }

  reboot(replica: number) {
    this.powerOff(replica);
    this.powerOn(replica);
  }

  /** Gives the scenario that replica's key. Its own code goes on running. */
  corrupt(replica: number) {
    this.referee.byzantine.add(replica);
    this.budget.lies(replica);
    return new Liar(this, replica);
  }

  /** Stops its own code too: from now on it says only what the scenario has it say. */
  takeOver(replica: number) {
    return this.corrupt(replica).takeOver();
  }
}
