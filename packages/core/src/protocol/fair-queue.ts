import type { Hash } from '../ports.ts';
import type { Bundle } from '../wire/bundle.ts';

interface Lane {
  readonly bundles: Map<Hash, Bundle>;
  weight: number;
}

/** Waiting bundles, served in turn among their senders so that none can starve another. */
export class FairQueue<Sender> {
  // A Map iterates in insertion order, which is the order of turns.
  private readonly lanes = new Map<Sender, Lane>();
  private readonly maxLaneWeight: number;

  constructor(maxLaneWeight: number) {
    this.maxLaneWeight = maxLaneWeight;
  }

  /** Drops a repeat, and what does not fit: the client will send it again. */
  add(sender: Sender, bundle: Bundle): void {
    const lane = this.lanes.get(sender) ?? { bundles: new Map<Hash, Bundle>(), weight: 0 };
    if (lane.bundles.has(bundle.digest) || lane.weight + bundle.weight > this.maxLaneWeight) return;
    lane.bundles.set(bundle.digest, bundle);
    lane.weight += bundle.weight;
    this.lanes.set(sender, lane);
  }

  peek(): Bundle | undefined {
    return this.lanes.values().next().value?.bundles.values().next().value;
  }

  /** Removes what `peek` gives, and passes the turn on. */
  shift(): void {
    for (const [sender, lane] of this.lanes) {
      this.remove(sender, lane.bundles.keys().next().value!);
      if (this.lanes.delete(sender)) this.lanes.set(sender, lane);
      return;
    }
  }

  remove(sender: Sender, digest: Hash): void {
    const lane = this.lanes.get(sender);
    const bundle = lane?.bundles.get(digest);
    if (!lane || !bundle) return;
    lane.bundles.delete(digest);
    lane.weight -= bundle.weight;
    if (lane.bundles.size === 0) this.lanes.delete(sender);
  }
}
