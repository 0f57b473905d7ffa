export type * from './api/types.ts';
export type * from './ports.ts';
export type { ClientConfig, Cluster, Key, ReplicaConfig, Settings } from './config/cluster.ts';
export { DEFAULT_SETTINGS } from './config/cluster.ts';
export { messageOf, Rejection, XPaxosError } from './errors.ts';
export type { ErrorCode, Outcome } from './errors.ts';
export { defineMachine } from './machine/define-machine.ts';
export type { AnyMachine, Caller, Context, Machine, MachineDefinition } from './machine/define-machine.ts';
