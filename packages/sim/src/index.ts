import type { AnyMachine } from '@xpaxos/core';
import { Simulation } from './simulation.ts';
import type { WorldOptions } from './world/world.ts';

export { Violation } from './checkers/violation.ts';
export type { Simulation };

export function simulate(machine: AnyMachine, options: WorldOptions = {}): Simulation {
  return new Simulation(machine, options);
}
