import type { Node } from '../world/network.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { Lie, Plot } from './plot.ts';

function forget(plot: Plot, kept: (length: number) => number): void {
  for (const liar of plot.some(plot.gang.members)) {
    liar.crash();
    const length = Math.max(0, kept(liar.disk.records.length));
    if (length === 0) liar.disk.wipe();
    else liar.disk.rollBack(length);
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
  'rolled-back disk': {
    needs: 'nothing',
    tell: (plot) => forget(plot, (length) => length - Math.ceil(length ** plot.random.next())),
  },
  'wiped disk': { needs: 'nothing', tell: (plot) => forget(plot, () => 0) },
  twins: { needs: 'view change', tell: runTwins },
} satisfies Record<string, Lie>;
