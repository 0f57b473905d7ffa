export { defineMachine, Rejection, XPaxosError } from '@xpaxos/core';
export { connect, openReplica, verifyEvidence } from './open.ts';

export type { ClusterSource, KeySource } from './config-files.ts';
export type { ConnectOptions, ReplicaOptions } from './open.ts';
export type {
  AnyMachine,
  Caller,
  CallOptions,
  Client,
  ClusterFile,
  ClusterStatus,
  Context,
  ErrorCode,
  Fault,
  FaultKind,
  KeyFile,
  Logger,
  Machine,
  MachineDefinition,
  Outcome,
  Replica,
  ReplicaStatus,
  Role,
  ViewEvent,
} from '@xpaxos/core';

// For writing adapters.
export type {
  ChunkPart,
  Crypto,
  Extent,
  Link,
  LinkEvents,
  Signer,
  Storage,
  Transport,
  TransportOptions,
} from '@xpaxos/core';
