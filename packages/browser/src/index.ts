export { defineMachine, Rejection, XPaxosError } from '@xpaxos/core';
export { connect, verifyEvidence } from './open.ts';

export type { ConnectOptions } from './open.ts';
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
  ReplicaStatus,
  Role,
  ViewEvent,
} from '@xpaxos/core';

// For writing adapters.
export type { Crypto, Link, LinkEvents, Signer, Transport, TransportOptions } from '@xpaxos/core';
