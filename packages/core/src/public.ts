// What users get from every entry point of the package, on Node and in browsers.
export { Rejection, XPaxosError } from './errors.ts';
export { defineMachine } from './machine/define-machine.ts';
export { nines } from './nines.ts';

export type * from './api/log-types.ts';
export type * from './api/members/types.ts';
export type * from './api/metrics-types.ts';
export type * from './api/types.ts';
export type { Cluster } from './config/cluster.ts';
export type { ClusterFile, KeyFile } from './config/parse.ts';
export type { ErrorCode, Outcome } from './errors.ts';
export type { AnyMachine, Caller, Context, Machine, MachineDefinition } from './machine/define-machine.ts';
export type { Nines, NinesByModel, NinesOptions } from './nines.ts';
export type * from './ports.ts';
