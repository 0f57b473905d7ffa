import type { Hash } from '../ports.ts';

interface Weighed {
  readonly digest: Hash;
  readonly weight: number;
}

interface Lane<Item> {
  readonly items: Map<Hash, Item>;
  weight: number;
}

/** Waiting bundles or reads, served in turn among their senders so that none can starve another. */
export class FairQueue<Sender, Item extends Weighed> {
  // A Map iterates in insertion order, which is the order of turns.
  private readonly lanes = new Map<Sender, Lane<Item>>();
  private readonly maxLaneWeight: number;

  constructor(maxLaneWeight: number) {
    this.maxLaneWeight = maxLaneWeight;
  }

  /** Drops a repeat. Gives false for what does not fit, which the client will send again. */
  add(sender: Sender, item: Item): boolean {
    const lane = this.lanes.get(sender) ?? { items: new Map<Hash, Item>(), weight: 0 };
    if (lane.items.has(item.digest)) return true;
    if (lane.weight + item.weight > this.maxLaneWeight) return false;
    lane.items.set(item.digest, item);
    lane.weight += item.weight;
    this.lanes.set(sender, lane);
    return true;
  }

  peek(): Item | undefined {
    return this.lanes.values().next().value?.items.values().next().value;
  }

  /** Removes what `peek` gives, and passes the turn on. */
  shift(): void {
    for (const [sender, lane] of this.lanes) {
      this.remove(sender, lane.items.keys().next().value!);
      if (this.lanes.delete(sender)) this.lanes.set(sender, lane);
      return;
    }
  }

  remove(sender: Sender, digest: Hash): void {
    const lane = this.lanes.get(sender);
    const item = lane?.items.get(digest);
    if (!lane || !item) return;
    lane.items.delete(digest);
    lane.weight -= item.weight;
    if (lane.items.size === 0) this.lanes.delete(sender);
  }
}
