import { chain, checkChain, Episode, Gang, pair, Plot, Simulation, wrapHandlers } from '@xpaxos/sim/kit';
import type { Call, Violation } from '@xpaxos/sim/kit';
import { replicasFor } from '../stacks.ts';
import { FAULTS, type Fault } from './matrix-faults.ts';
import { simulation } from './seed.ts';

/** Zyzzyva is left out: its fast path tolerates no fault. */
const PROTOCOLS = ['paxos', 'xpaxos', 'pbft'] as const;
type Protocol = (typeof PROTOCOLS)[number];

const CALLS_BEFORE = 4;
const CALLS_PER_CLIENT = 8;
const PATIENCE_IN_DELTAS = 100;

export interface Cell {
  readonly protocol: Protocol;
  readonly fault: string;
  readonly replicas: number;
  /** No checker objected in any run. */
  readonly consistent: boolean;
  /** In every run every client got all its answers while the fault lasted. */
  readonly available: boolean;
  readonly runs: number;
  readonly detail: string;
}

export interface FaultMatrix {
  readonly protocols: readonly Protocol[];
  readonly faults: readonly { readonly name: string; readonly description: string }[];
  readonly cells: readonly Cell[];
}

interface Outcome {
  /** The properties that were violated. */
  readonly broken: readonly string[];
  readonly isAvailable: boolean;
}

/** From the first call after the fault, its state is 1,000 appends ahead. A replica that starts again goes wrong again. */
const corrupt = wrapHandlers(chain, (_, handler) => (state, argument, context) => {
  const held = state as { length: number };
  if (held.length === CALLS_BEFORE) held.length += 1000;
  return handler(state, argument, context);
});

function violationsIn({ referee }: Simulation, calls: readonly Call[]): Violation[] {
  // A Paxos leader may answer before any other replica has applied the call, so answers are judged at the end.
  const seen = referee.violations.filter(({ property }) => property !== 'right-result');
  const answers = calls.flatMap((call) =>
    call.settledAt === undefined ? [] : (referee.order.settled(call) ?? []),
  );
  return [...seen, ...answers, ...[checkChain(calls) ?? []].flat()];
}

function run(protocol: Protocol, fault: Fault, replicas: number, seed: number): Outcome {
  const options = { replicas, seed };
  const sim = protocol === 'xpaxos' ? new Simulation(chain, options) : simulation(protocol, options);
  const { scheduler, delta, random } = sim.world;
  const { calls } = sim.referee.history;
  const clients = [sim.client, sim.addClient(), sim.addClient()];
  const liars = fault.liars.map((index) => sim.replicas[index]!);
  if (fault.corruptsState) for (const liar of liars) sim.machines.set(liar, corrupt);
  const append = (): { kind: 'command'; name: string; argument: string } => ({
    kind: 'command',
    name: 'append',
    argument: pair(calls.length, 0),
  });
  for (let count = 0; count < CALLS_BEFORE; count++)
    sim.finish(sim.submit(append(), clients[count % 2]!.core));
  sim.run(delta * random.between(0, 4));

  const life = new Episode(sim, random.fork());
  fault.strike(new Plot(life, new Gang(life, liars)), protocol === 'xpaxos');
  for (const [index, { core }] of clients.entries()) {
    // The last client begins late and with a new session, so that it finds whatever the fault has led to.
    const from = index === 2 ? 12 : 0;
    for (let count = 0; count < CALLS_PER_CLIENT; count++)
      life.after(life.deltas(from, 24), () => sim.submit(append(), core));
  }
  const expected = CALLS_BEFORE + clients.length * CALLS_PER_CLIENT;
  const isAnswered = (): boolean =>
    calls.length === expected && calls.every(({ value }) => value !== undefined);
  // The scheduler goes on after a violation, so that availability is seen apart from consistency.
  const isAvailable = scheduler.run(PATIENCE_IN_DELTAS * delta, isAnswered);
  scheduler.run(10 * delta);
  return { broken: [...new Set(violationsIn(sim, calls).map(({ property }) => property))], isAvailable };
}

export function runCell(protocol: Protocol, fault: Fault, runs: number): Cell {
  const replicas = fault.replicas ?? (protocol === 'xpaxos' ? 3 : replicasFor(protocol, 1));
  const outcomes = Array.from({ length: runs }, (_, at) => run(protocol, fault, replicas, at + 1));
  const inconsistent = outcomes.filter(({ broken }) => broken.length > 0).length;
  const unavailable = outcomes.filter(({ isAvailable }) => !isAvailable).length;
  const broken = [...new Set(outcomes.flatMap((outcome) => outcome.broken))].sort().join(', ');
  const detail = [
    inconsistent > 0 ? `Checks failed in ${inconsistent} of ${runs} runs: ${broken}.` : 'No check failed.',
    unavailable > 0 ? `Calls went unanswered in ${unavailable} of ${runs} runs.` : 'Every call was answered.',
  ].join(' ');
  return {
    protocol,
    fault: fault.name,
    replicas,
    consistent: inconsistent === 0,
    available: unavailable === 0,
    runs,
    detail,
  };
}

/** Runs each protocol under each fault in the simulator, with seeds from 1, and reports what the checkers saw. */
export function runFaultMatrix(runs = 10): FaultMatrix {
  return {
    protocols: PROTOCOLS,
    faults: FAULTS.map(({ name, description }) => ({ name, description })),
    cells: FAULTS.flatMap((fault) => PROTOCOLS.map((protocol) => runCell(protocol, fault, runs))),
  };
}
