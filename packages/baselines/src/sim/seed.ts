import { Budget, chain, chainSubject, checkChain, Conditions, Episode, Gang, plan } from '@xpaxos/sim/kit';
import { Plot, RarePaths, Saboteur, Simulation, describeFailure, type Call } from '@xpaxos/sim/kit';
import { baseline, replicasFor, type BaselineName } from '../stacks.ts';
import { LIES } from './lies.ts';
import { loseMessages } from './losses.ts';

export interface SeedResult {
  readonly operations: number;
  readonly viewChanges: number;
  /** The faults, lies and rare steps that it reached. */
  readonly paths: readonly string[];
  readonly failure: string | undefined;
}

const BURSTS = 10;

/** Unlike XPaxos, PBFT stays consistent among t liars however many of the others are down or cut off. */
class NoLimit extends Budget {
  override allows(): boolean {
    return true;
  }
}

export function simulation(
  protocol: BaselineName,
  options: ConstructorParameters<typeof Simulation>[1],
): Simulation {
  return new Simulation(chain, options, baseline(protocol, 'the secret of a simulated cluster'));
}

/** Up to t liars, mostly the first leaders, tell a few lies at a time. */
function conspire(storm: Episode, ms: number, stir: () => void, paths: Set<string>): void {
  const { sim, random } = storm;
  const liars = random.chance(0.8)
    ? sim.replicas.slice(random.pick([0, 0, 1]))
    : random.shuffled(sim.replicas);
  const gang = new Gang(storm, liars.slice(0, random.chance(0.8) ? sim.world.roster.t : 1));
  for (const at of [0, random.next(), random.next()]) {
    storm.after((at * ms) / 2, () => {
      const plot = storm.include(new Plot(storm, gang));
      for (const [name, tell] of random.shuffled(Object.entries(LIES)).slice(0, random.integer(1, 2))) {
        sim.world.trace?.('**', `a lie begins: ${name}`);
        paths.add(`lie: ${name}`);
        tell(plot);
      }
      stir();
      plot.after(plot.deltas(4, 16), () => plot.end());
    });
  }
}

/**
 * A storm of the faults that the protocol claims to tolerate, and then a calm in which every call must get its
 * answer. Zyzzyva's fast path claims none. The same seed gives the same run.
 */
export function runSeed(protocol: BaselineName, seed: number, trace?: (line: string) => void): SeedResult {
  const { mode, ...planned } = plan(seed);
  const replicas = replicasFor(protocol, planned.replicas === 3 ? 1 : 2);
  const sim = simulation(protocol, { ...planned, replicas, trace });
  const random = sim.world.random.fork();
  const rare = new RarePaths(sim);
  const paths = new Set<string>();
  const { operation } = chainSubject(random, planned);
  const clients = [sim.client, sim.addClient(), sim.addClient(sim.client.signer)];
  const calls: Call[] = [];
  const stir = (): void => {
    const { core } = random.pick(clients);
    for (let count = random.integer(1, 12); count > 0; count--)
      calls.push(sim.submit(operation(random), core));
  };
  const storm = new Episode(sim, random.fork());
  const stage = { conditions: new Conditions(sim, random.fork()), paths: rare, stir };
  const saboteur = new Saboteur(storm, stage, new NoLimit(sim));
  let failure: string | undefined;
  try {
    const ms = storm.deltas(15, 35);
    if (random.chance(0.9)) sim.settle();
    if (protocol === 'pbft' && mode === 'byzantine') conspire(storm, ms, stir, paths);
    for (let count = 0; count < BURSTS; count++) storm.after(ms * random.next(), stir);
    for (let count = protocol === 'zyzzyva' ? 0 : random.integer(5, 12); count > 0; count--)
      storm.after(ms * random.next(), () => {
        if (random.chance(0.5)) return saboteur.attack();
        stir();
        storm.after(stage.conditions.stepMs * random.between(0, 4), () => loseMessages(storm));
        storm.after(stage.conditions.stepMs * random.between(0, 8), stir);
      });
    sim.run(ms);
    sim.world.trace?.('**', 'the faults stop');
    storm.end();
    stir();
    sim.runUntil(() => calls.every(({ settledAt }) => settledAt !== undefined), 'calls get no answer');
    sim.settle();
    sim.referee.report(checkChain(calls));
    sim.run(0);
  } catch (error) {
    failure = describeFailure(error);
  }
  const operations = calls.filter(({ value }) => value !== undefined).length;
  return {
    operations,
    viewChanges: Math.max(0, rare.views.size - 1),
    paths: [...rare.reached, ...paths],
    failure,
  };
}
