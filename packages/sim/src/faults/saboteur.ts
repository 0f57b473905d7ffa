import type { Notice } from '@xpaxos/core/internal';
import type { RarePaths } from '../runs/rare-paths.ts';
import { hasType, type MessageType } from '../world/frames.ts';
import type { Node } from '../world/network.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import { Budget } from './budget.ts';
import { FAULTS, restore, type FaultName } from './catalogue.ts';
import { SLOWEST_IN_DELTAS, type Conditions } from './conditions.ts';
import { Episode } from './episode.ts';

const NAMES = Object.keys(FAULTS) as FaultName[];
const NOTICE_CUES: readonly Notice['type'][] = ['suspected', 'selected', 'started'];
const MESSAGE_CUES: readonly MessageType[] = [
  'view',
  'report',
  'collected',
  'start',
  'prepare',
  'statement',
  'fetch',
];

export interface Stage {
  readonly conditions: Conditions;
  readonly paths: RarePaths;
  /** Makes some calls, so that a fault finds entries in flight. */
  readonly stir: () => void;
}

/** Inflicts the faults that are not lies, as far as the budget allows, and aims them at view changes. */
export class Saboteur {
  readonly budget: Budget;
  private readonly storm: Episode;
  private readonly stage: Stage;
  /** Each run uses a few kinds only, so that these meet often. */
  private readonly kinds: readonly FaultName[];
  private readonly goodSkews: ReadonlyMap<SimReplica, number>;
  private readonly active = new Map<SimReplica, number>();
  private ambush: Episode | undefined;

  /** Everything is healed when `storm` ends. */
  constructor(storm: Episode, stage: Stage, budget: Budget = new Budget(storm.sim)) {
    const { sim, random } = storm;
    this.storm = storm;
    this.stage = stage;
    this.budget = budget;
    this.kinds = random.shuffled(NAMES).slice(0, random.integer(2, 6));
    for (const replica of sim.replicas)
      replica.skewMs = sim.world.cluster.skewMs * random.between(-0.45, 0.45);
    this.goodSkews = new Map(sim.replicas.map((replica) => [replica, replica.skewMs]));
  }

  /** A fault amid traffic, and often more that wait for the view change which it causes. */
  attack(): void {
    const { storm, stage } = this;
    const { sim, random } = storm;
    stage.stir();
    storm.after(stage.conditions.stepMs * random.between(0, 3), () => {
      const { members } = sim.world.roster.group(Math.max(sim.view, 1));
      const roll = sim.referee.byzantine.size === 0 ? random.next() : 1;
      if (roll < 0.08) this.blackOut();
      else if (roll < 0.16) this.split();
      else this.strike(random.chance(0.8) ? sim.replicas[random.pick(members)]! : random.pick(sim.replicas));
      if (random.chance(0.6)) this.lieInWait(random.integer(1, 3));
    });
  }

  /** Strikes at the next `count` chosen moments of a view change. */
  lieInWait(count: number): void {
    const { sim, random } = this.storm;
    this.ambush?.end();
    const ambush = (this.ambush = this.storm.include(new Episode(sim, random)));
    const spring = (nodes: readonly Node[]): void => {
      const victim = sim.replicas[random.pick(nodes).replica ?? -1];
      if (!victim || !random.chance(0.5)) return;
      ambush.end();
      // Never from inside the victim's own code.
      this.storm.after(this.stage.conditions.stepMs * random.pick([0, random.next()]), () => {
        this.stage.paths.reach('fault aimed at a view change');
        this.strike(victim);
        if (count > 1) this.lieInWait(count - 1);
      });
    };
    const [notice, type] = [random.pick(NOTICE_CUES), random.pick(MESSAGE_CUES)];
    if (random.chance(0.5)) {
      ambush.lend(
        sim.noticeListeners,
        (host, { type: seen }) => seen === notice && spring([host, random.pick(sim.replicas)]),
      );
    } else {
      ambush.lend(sim.world.network.watchers, (from, to, frame) => {
        if (hasType(frame, type) && !this.isSteady) spring([from, to]);
      });
    }
  }

  /**
   * Ends the view by resetting a link between two members. That makes neither faulty: the link is back within
   * a millisecond, and no report or announcement of a correct replica is under way to be lost.
   */
  blip(): void {
    const { sim, random } = this.storm;
    if (!this.isSteady) return;
    const [a, b] = random.shuffled(sim.world.roster.group(sim.view).members);
    if (a === undefined || b === undefined) return;
    sim.world.trace?.('**', `the link between r${a} and r${b} is reset`);
    sim.world.network.reset(sim.replicas[a]!, sim.replicas[b]!);
  }

  /** Makes some replicas as slow as a correct one may be. */
  drag(): void {
    const { sim, random } = this.storm;
    if (random.chance(0.3)) return this.clog();
    const episode = this.begin(this.storm.deltas(1, 4));
    const nodes = random.chance(0.3) ? sim.benign : [random.pick(sim.benign)];
    sim.world.trace?.('**', `links and disks come close to Δ on ${nodes.map(({ name }) => name).join(', ')}`);
    this.stage.paths.reach('delays just within Δ');
    for (const node of nodes) episode.lend(this.stage.conditions.lags, { node, degree: 'sluggish' });
  }

  /** Whether no correct replica is in a view change. */
  private get isSteady(): boolean {
    return this.budget.correct.every(({ state }) => state && state.view === state.startView);
  }

  private clog(): void {
    const { sim, random } = this.storm;
    const from = random.pick(sim.benign);
    sim.world.trace?.('**', `the send buffers of ${from.name} are full`);
    this.stage.paths.reach('full send buffers');
    for (const to of sim.replicas) sim.world.network.clog(from, to, this.stage.conditions.linkLimitMs);
  }

  private strike(victim: SimReplica): void {
    const { random } = this.storm;
    if (!this.budget.allows(victim)) return random.chance(0.5) ? this.blip() : this.drag();
    this.inflict(random.pick(this.kinds), victim, this.duration());
  }

  /** Some faults end before a timeout could notice them, and some outlast one. */
  private duration(): number {
    return this.storm.random.chance(0.5) ? this.storm.deltas(0, 2) : this.storm.deltas(2, 9);
  }

  private begin(ms: number): Episode {
    const episode = this.storm.include(new Episode(this.storm.sim, this.storm.random));
    episode.after(ms, () => episode.end());
    return episode;
  }

  private inflict(name: FaultName, victim: SimReplica, ms: number): void {
    const { trace, delta } = this.storm.sim.world;
    const episode = this.begin(ms);
    trace?.('**', `${name} on ${victim.name} for ${ms.toFixed(0)} ms`);
    this.stage.paths.reach(`fault: ${name}`);
    this.budget.charge(victim);
    this.active.set(victim, (this.active.get(victim) ?? 0) + 1);
    episode.onEnd(() => {
      trace?.('**', `${name} on ${victim.name} ends`);
      const left = this.active.get(victim)! - 1;
      this.active.set(victim, left);
      if (left === 0) restore(victim, this.goodSkews.get(victim) ?? 0);
      // A fault that overlaps this one keeps its own charge until it too has ended.
      this.budget.release(victim, name === 'long delays' ? SLOWEST_IN_DELTAS * delta : 0);
    });
    FAULTS[name](victim, episode, this.stage.conditions);
  }

  private blackOut(): void {
    const { sim, random } = this.storm;
    this.stage.paths.reach('fault: every replica at once');
    const name = random.pick(['power cut', 'power cut', 'crash', 'graceful stop'] as const);
    for (const replica of sim.replicas) this.inflict(name, replica, this.storm.deltas(0, 3));
  }

  private split(): void {
    const { sim, random } = this.storm;
    const side = random.shuffled(sim.world.roster.everyone).slice(0, sim.world.roster.t);
    this.stage.paths.reach('fault: two sides');
    sim.world.trace?.('**', `a partition cuts off ${side.map((index) => `r${index}`).join(', ')}`);
    sim.partition(side);
    this.begin(this.duration()).onEnd(() => sim.heal());
  }
}
