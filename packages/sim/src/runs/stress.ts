import { checkOutboxes } from '../checkers/bounds.ts';
import type { Operation } from '../checkers/history.ts';
import { awaitPages } from '../checkers/pages.ts';
import { WORST_SKEW } from '../faults/catalogue.ts';
import { Conditions } from '../faults/conditions.ts';
import { Episode } from '../faults/episode.ts';
import { Saboteur, type Stage } from '../faults/saboteur.ts';
import { Conspiracy } from '../liars/conspiracy.ts';
import type { Simulation } from '../simulation.ts';
import type { Random } from '../world/random.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { Audience } from './audience.ts';
import { Operator } from './operator.ts';
import { RarePaths } from './rare-paths.ts';
import { Workload } from './workload.ts';

/** `crash` has any number of faults and no liar. `byzantine` has liars, and stays just outside anarchy. */
export type Mode = 'crash' | 'byzantine';

export interface StressSummary {
  /** The calls that got a result. */
  readonly operations: number;
  /** The views that started, after the first. */
  readonly viewChanges: number;
}

const BURSTS = 7;

/** One random run: a storm of faults under load, then a calm in which everything must come right. */
export class Stress {
  readonly paths: RarePaths;
  private readonly sim: Simulation;
  private readonly random: Random;
  private readonly nextOperation: () => Operation;
  private readonly storm: Episode;
  private readonly lying: Episode;
  private readonly workload: Workload;
  private readonly audiences: readonly Audience[];
  private readonly stage: Stage;
  private readonly saboteur: Saboteur;

  constructor(
    sim: Simulation,
    operation: (random: Random) => Operation,
    audiences: (paths: RarePaths) => readonly Audience[] = () => [],
  ) {
    const random = (this.random = sim.world.random.fork());
    const operands = random.fork();
    this.sim = sim;
    this.nextOperation = () => operation(operands);
    this.paths = new RarePaths(sim);
    this.audiences = audiences(this.paths);
    this.storm = new Episode(sim, random.fork());
    this.lying = new Episode(sim, random.fork());
    this.workload = new Workload(
      this.storm.include(new Episode(sim, random.fork())),
      this.paths,
      this.nextOperation,
      this.audiences,
    );
    const stir = (): void => this.workload.burst(random.integer(2, 18));
    this.stage = { conditions: new Conditions(sim, random.fork()), paths: this.paths, stir };
    this.saboteur = new Saboteur(this.storm, this.stage);
    // A view change accepts a stamp 2S beyond a clock that is S beyond the worst.
    sim.referee.maxLeadMs = (WORST_SKEW + 3) * sim.world.cluster.skewMs + 1;
  }

  /** Throws the first Violation. */
  run(mode: Mode, changesMembers = false): StressSummary {
    const { sim, random, paths } = this;
    // Founding needs every replica, so a liar could prevent it.
    if (mode === 'crash' && sim.view === 0 && random.chance(0.1)) {
      paths.reach('fault before founding');
      this.saboteur.lieInWait(2);
      this.saboteur.attack();
    } else sim.runUntil(() => sim.view > 0, 'the cluster is not founded');
    const conspiracy =
      mode === 'byzantine' ? new Conspiracy(this.lying, this.saboteur, this.stage) : undefined;
    const liesToTheEnd = conspiracy !== undefined && random.chance(0.25);
    if (liesToTheEnd) paths.reach('lying to the end');
    const operator = changesMembers ? new Operator(this.storm, this.saboteur, this.stage) : undefined;
    this.rage(conspiracy, liesToTheEnd);
    if (!liesToTheEnd) this.lying.end();
    operator?.finish();
    this.checkProgress();
    this.lying.end();
    if (conspiracy?.isInnocent) this.checkRepair();
    awaitPages(sim, conspiracy?.isInnocent ? sim.replicas : sim.benign);
    this.checkRest(liesToTheEnd);
    paths.finish();
    return { operations: this.workload.answered, viewChanges: Math.max(0, paths.views.size - 1) };
  }

  private rage(conspiracy: Conspiracy | undefined, liesToTheEnd: boolean): void {
    const { sim, random, storm, saboteur, stage } = this;
    const ms = storm.deltas(10, 20);
    const spread = (times: number, action: () => void): void => {
      for (let index = 0; index < times; index++)
        storm.after((ms * (index + random.next())) / (times + 0.5), action);
    };
    spread(BURSTS, stage.stir);
    spread(conspiracy ? random.integer(1, 2) : random.integer(2, 5), () => saboteur.attack());
    spread(random.integer(0, 1), () => saboteur.drag());
    if (conspiracy)
      spread(random.integer(liesToTheEnd ? 1 : 2, 3), () => conspiracy.lie(storm.deltas(3, 12), storm));
    if (liesToTheEnd) storm.after(0.7 * ms, () => conspiracy?.lie(Infinity, storm));
    sim.run(ms);
    sim.world.trace?.('**', 'the faults stop');
    storm.end();
  }

  private checkProgress(): void {
    const { sim, workload } = this;
    for (let bursts = 0; bursts < 2; bursts++) workload.burst(2);
    // A liar can hide one caller's starvation behind the progress of another.
    const calm = new Episode(sim, this.random.fork());
    calm.every(1, 2, () => sim.submit(this.nextOperation()));
    sim.runUntil(() => workload.isDone, 'calls get no answer although the faults have stopped');
    calm.end();
    sim.settle();
    for (const audience of this.audiences) audience.finish();
  }

  private checkRepair(): void {
    const { sim } = this;
    const isWhole = (replica: SimReplica): boolean => {
      const { role, hasDiverged, isAwaitingState } = replica.runtime?.protocol.standing ?? {};
      return role !== 'recovering' && !hasDiverged && !isAwaitingState && sim.referee.hasAppliedAll(replica);
    };
    sim.runUntil(() => sim.replicas.every(isWhole), 'a damaged replica does not repair itself');
    this.paths.reach('damage repaired');
  }

  private checkRest(hasLied: boolean): void {
    const { sim } = this;
    const { referee, world } = sim;
    const { scheduler, cluster } = world;
    const began = scheduler.now;
    const { length } = referee.order.steps;
    const call = sim.submit(this.nextOperation());
    sim.runUntil(() => call.settledAt !== undefined, 'the last call gets no answer');
    if (!hasLied && referee.order.steps.length > length)
      referee.checkLag(scheduler.now - began + cluster.skewMs);
    // A send buffer that filled just before the calm may stay full for up to Δ.
    sim.run(world.delta, () => !sim.benign.some(checkOutboxes));
    for (const replica of sim.benign) referee.report(checkOutboxes(replica));
    sim.run(0);
  }
}
