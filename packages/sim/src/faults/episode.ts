import type { Simulation } from '../simulation.ts';
import type { Tap } from '../world/network.ts';
import type { Random } from '../world/random.ts';

/** A stretch of a run, which undoes at its end all that was set up through it. */
export class Episode {
  readonly sim: Simulation;
  readonly random: Random;
  isOver = false;
  private readonly undos: (() => void)[] = [];

  constructor(sim: Simulation, random: Random) {
    this.sim = sim;
    this.random = random;
  }

  /** A time between `low` and `high` times Δ. */
  deltas(low: number, high: number): number {
    return this.sim.world.delta * this.random.between(low, high);
  }

  after(ms: number, action: () => void): void {
    this.sim.world.scheduler.after(ms, () => this.isOver || action());
  }

  /** At intervals of between `low` and `high` times Δ. */
  every(low: number, high: number, action: () => void): void {
    this.after(this.deltas(low, high), () => {
      action();
      this.every(low, high, action);
    });
  }

  /** Puts `item` in `set` for as long as the episode lasts. */
  lend<T>(set: Set<T>, item: T): void {
    set.add(item);
    this.onEnd(() => set.delete(item));
  }

  tap(tap: Tap): void {
    this.lend(this.sim.world.network.taps, tap);
  }

  onEnd(undo: () => void): void {
    this.undos.push(undo);
  }

  /** Makes `part` end when this does, unless it has ended before. */
  include<Part extends Episode>(part: Part): Part {
    this.onEnd(() => part.end());
    return part;
  }

  /** At least one of `items`. */
  some<T>(items: readonly T[]): T[] {
    return this.random.shuffled(items).slice(0, this.random.integer(1, items.length));
  }

  end(): void {
    this.isOver = true;
    for (const undo of this.undos.splice(0).reverse()) undo();
  }
}
