import type { Simulation } from '../simulation.ts';
import type { SimReplica } from '../world/sim-replica.ts';

/** A replica that is faulty at any moment of a view change counts for the whole of it. */
const COOLING_IN_DELTAS = 6;

/** Keeps a run out of anarchy: with any liar, the liars and the faulty replicas together stay within t. */
export class Budget {
  private readonly sim: Simulation;
  /** The faults that count against each benign replica. */
  private readonly charges = new Map<SimReplica, number>();

  constructor(sim: Simulation) {
    this.sim = sim;
  }

  get correct(): SimReplica[] {
    return this.sim.benign.filter((replica) => !this.charges.has(replica));
  }

  allows(victim: SimReplica): boolean {
    const { referee, world } = this.sim;
    const liars = referee.byzantine.size;
    if (liars === 0 || !referee.isBenign(victim) || this.charges.has(victim)) return true;
    return liars + this.charges.size < world.roster.at(0)!.t;
  }

  charge(victim: SimReplica): void {
    if (this.sim.referee.isBenign(victim)) this.charges.set(victim, (this.charges.get(victim) ?? 0) + 1);
  }

  /** For a fault whose last effects are over in `lingersMs`. */
  release(victim: SimReplica, lingersMs: number): void {
    const { scheduler, delta } = this.sim.world;
    scheduler.after(lingersMs + COOLING_IN_DELTAS * delta, () => {
      const left = (this.charges.get(victim) ?? 0) - 1;
      if (left > 0) this.charges.set(victim, left);
      else this.charges.delete(victim);
    });
  }
}
