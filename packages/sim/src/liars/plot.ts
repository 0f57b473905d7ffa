import { decodeMessage, encodeMessage, type Message, type MessageOf } from '@xpaxos/core/internal';
import { Episode } from '../faults/episode.ts';
import { hasType, type MessageType } from '../world/frames.ts';
import type { Node } from '../world/network.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { Gang } from './gang.ts';

/** The messages to send in its place, or undefined to let it pass. */
type Rewrite<Type extends MessageType> = (
  message: MessageOf<Type>,
  from: Node,
  to: Node,
) => readonly Message[] | undefined;

/** One way to lie. Liars run the shipped code, and a lie changes what goes in and out of it. */
export interface Lie {
  /** What must come about for it to have an effect. */
  readonly needs: 'primary' | 'ex-primary' | 'member' | 'view change' | 'nothing';
  readonly tell: (plot: Plot) => void;
}

/** An episode of lying. */
export class Plot extends Episode {
  readonly gang: Gang;

  constructor({ sim, random }: Episode, gang: Gang) {
    super(sim, random);
    this.gang = gang;
  }

  /** Any one of `items`, if there is one. */
  any<T>(items: readonly T[]): T | undefined {
    return this.random.pick<T | undefined>(items);
  }

  get liar(): SimReplica {
    return this.random.pick(this.gang.members);
  }

  /** For what liars send to anyone else. */
  rewrite<Type extends MessageType>(type: Type, rewrite: Rewrite<Type>): void {
    this.intercept(type, rewrite, (from, to) => this.gang.has(from.replica) && !this.gang.has(to.replica));
  }

  /** For what anyone else sends to liars. */
  overhear<Type extends MessageType>(type: Type, rewrite: Rewrite<Type>): void {
    this.intercept(type, rewrite, (from, to) => !this.gang.has(from.replica) && this.gang.has(to.replica));
  }

  send(from: Node, recipients: readonly Node[], message: Message): void {
    const frame = encodeMessage(message);
    for (const to of recipients) this.sim.world.network.inject(from, to, frame);
  }

  private intercept<Type extends MessageType>(
    type: Type,
    rewrite: Rewrite<Type>,
    applies: (from: Node, to: Node) => boolean,
  ): void {
    this.tap((from, to, frame) => {
      const message =
        hasType(frame, type) && applies(from, to) && decodeMessage(frame, this.sim.world.crypto);
      const replaced = message ? rewrite(message as MessageOf<Type>, from, to) : undefined;
      return replaced?.map((each) => encodeMessage(each)) ?? [frame];
    });
  }
}
