import { LIES as XPAXOS_LIES, type Node, type Plot } from '@xpaxos/sim/kit';
import { LIES } from './lies.ts';

/** Strikes a working cluster that has three clients, and lasts to the end of the run. */
export interface Fault {
  readonly name: string;
  readonly description: string;
  /** The indexes of the replicas that lie or are corrupt. The first leader is 0. */
  readonly liars: readonly number[];
  /** By default each protocol has the fewest that t = 1 needs. */
  readonly replicas?: number;
  /** The liars' states all go wrong at the same call, in the same way. */
  readonly corruptsState?: true;
  strike(plot: Plot, isXPaxos: boolean): void;
}

/** Each liar runs a second time, from a copy of its disk. The copies get the last replica and all clients but one. */
function split({ sim, gang }: Plot): void {
  const { network } = sim.world;
  const second = new Set<Node>([sim.replicas.at(-1)!, ...sim.clients.slice(1)]);
  network.isWired = (a, b) =>
    !(gang.has(a.replica) || gang.has(b.replica)) || second.has(a) === second.has(b);
  for (const liar of gang.members) {
    const twin = sim.addTwin(liar.replica);
    twin.disk.latency = liar.disk.latency;
    sim.machines.set(twin, sim.machines.get(liar) ?? sim.machine);
    second.add(twin);
    twin.start();
  }
}

function equivocate(plot: Plot, isXPaxos: boolean): void {
  split(plot);
  if (isXPaxos) XPAXOS_LIES.equivocation.tell(plot);
  else LIES.equivocation(plot);
}

export const FAULTS: readonly Fault[] = [
  { name: 'no fault', description: 'Nothing goes wrong.', liars: [], strike: () => undefined },
  {
    name: 'crash',
    description: 'The leader crashes, and stays down.',
    liars: [],
    strike: ({ sim }) => sim.crash(0),
  },
  {
    name: 'partition',
    description: 'The leader is cut off from the other replicas, while clients reach both sides.',
    liars: [],
    strike: ({ sim }) => sim.partition([0]),
  },
  {
    name: 'corrupt state',
    description: "A value in the leader's state goes wrong, and does so again whenever it replays.",
    liars: [0],
    corruptsState: true,
    strike: () => undefined,
  },
  {
    name: 'equivocating leader',
    description:
      'The leader runs twice, for different replicas and clients, and sends different entries to different peers.',
    liars: [0],
    strike: equivocate,
  },
  {
    name: 'two liars among five',
    description:
      'Of five replicas, the leader and one more equivocate in that way, and agree on a false state.',
    liars: [0, 1],
    replicas: 5,
    corruptsState: true,
    strike: equivocate,
  },
  {
    name: 'anarchy',
    description:
      'One correct replica is cut off from the other correct ones, and a liar works with both sides.',
    liars: [1],
    strike(plot) {
      const { sim } = plot;
      const cutOff = sim.replicas.at(-1)!;
      for (const other of sim.benign.slice(0, -1)) {
        sim.world.network.cut(other, cutOff);
        sim.world.network.cut(cutOff, other);
      }
      split(plot);
    },
  },
];
