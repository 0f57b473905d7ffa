import type { AnyMachine } from '@xpaxos/core';
import { MachineSimulation } from './machine-simulation.ts';
import type { WorldOptions } from './world/world.ts';

export { Violation, type Property } from './checkers/violation.ts';
export type {
  MachineSimulation as Simulation,
  StressOperation,
  StressOptions,
} from './machine-simulation.ts';
export type { Mode, StressSummary } from './runs/stress.ts';
export type { Random } from './world/random.ts';
export type { WorldOptions as SimulationOptions };

/** A cluster that runs `machine` on a simulated network, clock and disk. The same seed gives the same run. */
export function simulate<Machine extends AnyMachine>(
  machine: Machine,
  options: WorldOptions = {},
): MachineSimulation<Machine> {
  return new MachineSimulation(machine, options);
}
