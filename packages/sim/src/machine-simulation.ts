import { XPaxosError, type AnyMachine, type Client } from '@xpaxos/core';
import { withSchemasApplied } from '@xpaxos/core/internal';
import { DeterminismChecker } from './checkers/determinism.ts';
import type { Operation } from './checkers/history.ts';
import { Stress, type Mode, type StressSummary } from './runs/stress.ts';
import { traceMessages } from './runs/trace.ts';
import { Simulation } from './simulation.ts';
import type { Random } from './world/random.ts';
import type { SimReplica } from './world/sim-replica.ts';
import type { WorldOptions } from './world/world.ts';

type Name<Calls> = keyof Calls & string;
type Arguments<Call> = Call extends (...all: infer All) => unknown
  ? undefined extends All[0]
    ? [argument?: All[0]]
    : [argument: All[0]]
  : never;
type Result<Call> = Call extends (...all: never) => Promise<infer Returned> ? Returned : never;
type Choice<Field extends string, Calls> = {
  [Key in Name<Calls>]: Record<Field, Key> &
    ([] extends Arguments<Calls[Key]>
      ? { argument?: Arguments<Calls[Key]>[0] }
      : { argument: Arguments<Calls[Key]>[0] });
}[Name<Calls>];
type Commands<Machine extends AnyMachine> = Client<Machine>['commands'];
type Queries<Machine extends AnyMachine> = Client<Machine>['queries'];

export type StressOperation<Machine extends AnyMachine> =
  Choice<'command', Commands<Machine>> | Choice<'query', Queries<Machine>>;

export interface StressOptions<Machine extends AnyMachine> {
  /** Makes up the next call. Draw only from `random`, so that the seed repeats the run. */
  readonly operation: (random: Random) => StressOperation<Machine>;
  /** By default the seed decides. */
  readonly mode?: Mode | undefined;
}

/** The least that a cluster file allows, so that even a short run passes checkpoints. */
const CHECKPOINT_BYTES = 16 * 1024;
const CALLS_AFTER_RESTORE = 10;

function refuse(problem: string): never {
  throw new XPaxosError('BAD_CONFIG', problem);
}

/** A simulation of a user's machine: typed, watched for non-determinism, and open to random runs. */
export class MachineSimulation<Machine extends AnyMachine = AnyMachine> extends Simulation {
  private readonly determinism = new DeterminismChecker((violation) => this.referee.report(violation));
  private isStressed = false;

  constructor(machine: Machine, { checkpointBytes = CHECKPOINT_BYTES, ...options }: WorldOptions = {}) {
    if (machine.snapshot !== undefined || machine.restore !== undefined) {
      refuse(
        `The machine ${JSON.stringify(machine.name)} has its own "snapshot" and "restore", which are asynchronous, ` +
          'and the simulator has no event loop to run them. Simulate the same commands over plain state, ' +
          'and test these two on real replicas.',
      );
    }
    super(withSchemasApplied(machine), { ...options, checkpointBytes });
  }

  override commit<Key extends Name<Commands<Machine>>>(
    name: Key,
    ...argument: Arguments<Commands<Machine>[Key]>
  ): Result<Commands<Machine>[Key]>;
  override commit(name: string, argument?: unknown): unknown {
    return super.commit(name, argument);
  }

  override query<Key extends Name<Queries<Machine>>>(
    name: Key,
    ...argument: Arguments<Queries<Machine>[Key]>
  ): Result<Queries<Machine>[Key]>;
  override query(name: string, argument?: unknown): unknown {
    return super.query(name, argument);
  }

  /** Makes some two hundred calls under random faults, lets the cluster recover, and throws the first Violation. */
  stress({ operation, mode }: StressOptions<Machine>): StressSummary {
    const { roster, random } = this.world;
    if (this.isStressed) refuse('A simulation can be stressed once. Call simulate again, with another seed.');
    if (roster.t < 1) refuse('One replica tolerates no fault. Simulate 3 or more to stress them.');
    this.isStressed = true;
    traceMessages(this.world);
    const next = (operands: Random): Operation => this.resolve(operation(operands));
    const summary = new Stress(this, next).run(mode ?? random.pick(['crash', 'byzantine']));
    this.checkRestore(next);
    return summary;
  }

  protected override machineFor(host: SimReplica): AnyMachine {
    const { referee } = this;
    return this.determinism.watch(
      { name: host.name, place: () => referee.placeOf(host), counts: () => referee.isBenign(host) },
      super.machineFor(host),
    );
  }

  /** The faults may have restarted nobody. This way every run compares a restored state with a live one. */
  private checkRestore(next: (operands: Random) => Operation): void {
    const random = this.world.random.fork();
    const holders = this.benign.filter(({ state }) => state?.checkpoint);
    if (holders.length === 0) return;
    this.restart(random.pick(holders).replica);
    for (let calls = 0; calls < CALLS_AFTER_RESTORE; calls++) this.submit(next(random));
    this.settle();
  }

  private resolve({
    command,
    query,
    argument,
  }: {
    command?: string;
    query?: string;
    argument?: unknown;
  }): Operation {
    const [kind, name, handlers] =
      command === undefined
        ? (['query', query, this.machine.queries] as const)
        : (['command', command, this.machine.commands] as const);
    if (name === undefined) refuse('"operation" must return { command, argument } or { query, argument }.');
    if (!Object.hasOwn(handlers, name))
      refuse(
        `The machine has no ${kind} ${JSON.stringify(name)}. Return one of: ${Object.keys(handlers).join(', ')}.`,
      );
    return { kind, name, argument };
  }
}
