import type { Random } from '@xpaxos/sim/world/random';

/** Deals every card before any comes again, so that even a short run sees many kinds. */
export class Deck<Card> {
  private readonly cards: readonly Card[];
  private readonly random: Random;
  private left: Card[] = [];

  constructor(cards: readonly Card[], random: Random) {
    this.cards = cards;
    this.random = random;
  }

  deal(): Card {
    if (this.left.length === 0) this.left = this.random.shuffled(this.cards);
    return this.left.pop()!;
  }
}
