import type { Node } from '../world/network.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { Lie, Plot } from './plot.ts';

function rollBack(plot: Plot): void {
  for (const liar of plot.some(plot.gang.members)) {
    liar.crash();
    const { length } = liar.disk.records;
    liar.disk.rollBack(Math.max(0, length - Math.ceil(length ** plot.random.next())));
    liar.start();
  }
}

function twinOf({ sim }: Plot, liar: SimReplica): SimReplica {
  const twin =
    sim.hosts.find((host) => host !== liar && host.replica === liar.replica) ?? sim.addTwin(liar.replica);
  twin.disk.copyFrom(liar.disk);
  twin.disk.latency = liar.disk.latency;
  return twin;
}

/** The originals are on one side and their twins on the other. Everyone else talks to one side's, and may change sides. */
function runTwins(plot: Plot): void {
  const { sim, random, gang } = plot;
  const { network } = sim.world;
  if (sim.hosts.some((host) => host.running && !sim.replicas.includes(host))) return;
  const twins = gang.members.map((liar) => twinOf(plot, liar));
  let twinSide = new Set<Node>();
  const rewire = (): void => {
    twinSide = new Set([
      ...twins,
      ...network.nodes.filter(({ replica }) => !gang.has(replica) && random.chance(0.5)),
    ]);
    network.dialSoon();
  };
  network.isWired = (a, b) =>
    !(gang.has(a.replica) || gang.has(b.replica)) || twinSide.has(a) === twinSide.has(b);
  rewire();
  plot.every(1, 5, rewire);
  for (const twin of twins) twin.start();
  plot.onEnd(() => {
    for (const twin of twins) twin.crash();
    twinSide = new Set(twins);
    network.dialSoon();
  });
}

/** Lies told by unmodified code. */
export const IDENTITY_LIES = {
  'rolled-back disk': { needs: 'nothing', tell: rollBack },
  twins: { needs: 'view change', tell: runTwins },
} satisfies Record<string, Lie>;
