import { defineMachine } from '@xpaxos/core';
import { Simulation } from '../simulation.ts';
import type { SimClient } from '../world/sim-client.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import { DELTA_MS } from './options.ts';
import { SYNC_MS } from './wires.ts';

/** Each result depends on all that came before it. */
const counter = defineMachine({
  name: 'counter',
  initial: () => ({ value: 0 }),
  commands: { add: (state, amount: number) => (state.value += amount) },
  queries: {},
});

/** The hosts of one schedule, all running: two correct replicas, the twin's two copies, and two clients. */
export class Cast {
  readonly simulation: Simulation;
  readonly twin: number;
  readonly copies: readonly SimReplica[];
  readonly correct: readonly SimReplica[];
  readonly clients: readonly SimClient[];

  constructor(twin: number, trace: ((line: string) => void) | undefined) {
    const simulation = new Simulation(counter, { deltaMs: DELTA_MS, ...(trace && { trace }) });
    this.simulation = simulation;
    this.twin = twin;
    this.copies = [simulation.replicas[twin]!, simulation.addTwin(twin)];
    this.correct = simulation.benign;
    this.clients = [simulation.addClient(), simulation.addClient()];
    for (const { disk } of simulation.hosts) disk.latency = () => SYNC_MS;
    for (const replica of this.correct) replica.start();
    for (const copy of this.copies) this.startAfresh(copy);
  }

  /** The latest view that a correct replica has entered. */
  get view(): number {
    return Math.max(this.correct[0]!.state?.view ?? 0, this.correct[1]!.state?.view ?? 0);
  }

  membersOf(view: number): SimReplica[] {
    const { replicas, world } = this.simulation;
    return world.roster.group(view).members.map((member) => replicas[member]!);
  }

  /** On an empty disk, but always under one directory id: a liar passes for the founder that it was. */
  startAfresh(copy: SimReplica): void {
    const { crypto } = this.simulation.world;
    const honest = { ...crypto };
    copy.crash();
    copy.disk.wipe();
    crypto.random = (bytes) => '77'.repeat(bytes);
    copy.start();
    Object.assign(crypto, honest);
  }
}
