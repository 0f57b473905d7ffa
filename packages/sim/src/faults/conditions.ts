import type { Simulation } from '../simulation.ts';
import type { Node } from '../world/network.ts';
import type { Random } from '../world/random.ts';

/** The part of Δ that a timely link and two timely syncs may take together. The rest covers timers' rounding. */
const TIMELY_SHARE = 0.97;
/** The longest delay of a slow node's frame or sync, in units of Δ. */
export const SLOWEST_IN_DELTAS = 6;

export interface Lag {
  readonly node: Node;
  /** A sluggish node is as slow as a correct one may be. A slow one is faulty. */
  readonly degree: 'sluggish' | 'slow';
}

/** How long links and disks take in one run. */
export class Conditions {
  readonly lags = new Set<Lag>();
  /** The usual time of one frame and one sync. */
  readonly stepMs: number;
  /** The longest that a timely frame may take. */
  readonly linkLimitMs: number;
  private readonly random: Random;
  private readonly delta: number;

  constructor(sim: Simulation, random: Random) {
    const { delta, network } = sim.world;
    this.random = random;
    this.delta = delta;
    const linkLimit = (this.linkLimitMs = TIMELY_SHARE * delta * random.between(0.5, 0.9));
    const syncLimit = (TIMELY_SHARE * delta - linkLimit) / 2;
    const link = delta * 0.15 ** random.between(1, 2.5);
    const sync = delta * 0.04 ** random.between(1, 2);
    this.stepMs = link + sync;
    network.latency = (from, to) => this.draw(link, linkLimit, from, to);
    for (const host of sim.hosts) host.disk.latency = () => this.draw(sync, syncLimit, host, host);
  }

  private draw(usual: number, limit: number, a: Node, b: Node): number {
    let isSluggish = false;
    for (const { node, degree } of this.lags) {
      if (node !== a && node !== b) continue;
      if (degree === 'slow') return this.delta * this.random.between(0, SLOWEST_IN_DELTAS);
      isSluggish = true;
    }
    return isSluggish ? limit * this.random.between(0.9, 1) : usual * this.random.between(0.3, 1);
  }
}
