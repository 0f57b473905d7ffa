import { holds } from '../checkers/pages.ts';
import type { Node } from '../world/network.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { Conditions } from './conditions.ts';
import type { Episode } from './episode.ts';

/** The furthest that a faulty clock is off, in units of the skew bound. */
export const WORST_SKEW = 8;

/** Makes one replica faulty for an episode. Whatever stops a replica, `restore` starts it again. */
export type Fault = (victim: SimReplica, episode: Episode, conditions: Conditions) => void;

function peersOf(victim: SimReplica, { sim }: Episode): Node[] {
  return sim.world.network.nodes.filter(({ replica }) => replica !== victim.replica);
}

function routesOf(victim: Node, peers: readonly Node[]): (readonly [Node, Node])[] {
  return peers.flatMap((peer) => [[victim, peer] as const, [peer, victim] as const]);
}

function cut(routes: readonly (readonly [Node, Node])[], episode: Episode): void {
  const { network } = episode.sim.world;
  for (const [from, to] of routes) network.cut(from, to);
  episode.onEnd(() => routes.forEach(([from, to]) => network.mend(from, to)));
  // The transport gives up on a silent connection in the end, and what was in it is lost.
  if (episode.random.chance(0.5))
    episode.after(episode.deltas(0, 3), () => routes.forEach(([from, to]) => network.reset(from, to)));
}

export const FAULTS = {
  crash: (victim, { random }) => victim.crash(random.chance(0.5)),
  'power cut': (victim, { random }) => victim.cutPower(random.chance(0.5)),
  'graceful stop': (victim) => victim.shutDown(),
  pause: (victim) => victim.running?.process.pause(),
  'hung disk': (victim) => victim.disk.hang(),
  'failing disk': (victim) => (victim.disk.failsNext = true),
  'long delays': (victim, episode, { lags }) => episode.lend(lags, { node: victim, degree: 'slow' }),

  /** Only pages that every replica holds, so that a benign copy is left. */
  'rotten pages'(victim, { sim, random }) {
    const shared =
      victim.runtime?.pagesInUse?.filter((hash) => sim.replicas.every((host) => holds(sim, host, hash))) ??
      [];
    const { disk } = victim;
    for (const hash of shared) {
      if (random.chance(0.3)) continue;
      disk.hasRotted = true;
      if (random.chance(0.3)) disk.chunks.delete(hash);
      else
        disk.chunks.set(
          hash,
          disk.chunks.get(hash)!.map((byte) => byte ^ 1),
        );
    }
    // A restart empties the cache that would hide it.
    if (shared.length === 0 || random.chance(0.7)) victim.cutPower();
  },

  'dropped frames'(victim, episode) {
    const rate = episode.random.between(0.05, 0.6);
    episode.tap((from, to, frame) =>
      (from === victim || to === victim) && episode.random.chance(rate) ? [] : [frame],
    );
    // A real link loses frames only as it ends, and word of a new epoch is sent once on each link.
    episode.onEnd(() => {
      const { network, roster } = episode.sim.world;
      if (roster.epoch > 0) for (const peer of peersOf(victim, episode)) network.reset(victim, peer);
    });
  },

  'link resets'(victim, episode) {
    const { network } = episode.sim.world;
    const reset = (): void => network.reset(victim, episode.random.pick(peersOf(victim, episode)));
    reset();
    episode.every(0.1, 1.5, reset);
  },

  partition(victim, episode) {
    const peers = peersOf(victim, episode);
    const unreached = episode.random.pick([
      peers,
      peers.filter(({ replica }) => replica !== undefined),
      episode.some(peers),
    ]);
    cut(routesOf(victim, unreached), episode);
  },

  'one-way partition'(victim, episode) {
    const isDeaf = episode.random.chance(0.5);
    const routes = routesOf(victim, episode.some(peersOf(victim, episode)));
    cut(
      routes.filter(([, to]) => (to === victim) === isDeaf),
      episode,
    );
  },

  'flapping partition'(victim, episode) {
    const { network } = episode.sim.world;
    const routes = routesOf(victim, episode.some(peersOf(victim, episode)));
    let isCut = true;
    cut(routes, episode);
    episode.every(0.3, 2.5, () => {
      isCut = !isCut;
      for (const [from, to] of routes) network[isCut ? 'cut' : 'mend'](from, to);
    });
  },

  'clock skew'(victim, episode) {
    victim.skewMs = episode.sim.world.cluster.skewMs * episode.random.between(-WORST_SKEW, WORST_SKEW);
  },
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

/** Undoes all that faults do to a host, and leaves it running. */
export function restore(victim: SimReplica, skewMs: number): void {
  victim.skewMs = skewMs;
  victim.disk.failsNext = false;
  victim.disk.unhang();
  victim.running?.process.resume();
  if (victim.runtime?.client.closedBy) victim.crash();
  victim.start();
}
