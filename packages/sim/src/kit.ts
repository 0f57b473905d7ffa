// For running other protocols in the same world, under the same faults and checkers.
export { chain, checkChain, pair } from './checkers/chain.ts';
export type { Call, Operation } from './checkers/history.ts';
export { wrapHandlers } from './checkers/observed-machine.ts';
export { describeFailure, type Violation } from './checkers/violation.ts';
export { Budget } from './faults/budget.ts';
export { Conditions } from './faults/conditions.ts';
export { Episode } from './faults/episode.ts';
export { Saboteur } from './faults/saboteur.ts';
export { positive } from './flags.ts';
export { Gang } from './liars/gang.ts';
export { LIES } from './liars/lies.ts';
export { Plot } from './liars/plot.ts';
export { chainSubject } from './runs/chain-subject.ts';
export { RarePaths } from './runs/rare-paths.ts';
export { plan } from './runs/seed.ts';
export { Simulation } from './simulation.ts';
export type { Node } from './world/network.ts';
export type { SimReplica } from './world/sim-replica.ts';
