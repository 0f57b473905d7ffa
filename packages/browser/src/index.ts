export { defineMachine, Rejection, XPaxosError } from '@xpaxos/core';
export { connect, connectLog, verifyEvidence, verifyReceipt } from './open.ts';

export type { ConnectOptions, HandleOptions } from './open.ts';
export type {
  AnyMachine,
  Appended,
  AppendOptions,
  Caller,
  CallOptions,
  Client,
  ClusterFile,
  ClusterStatus,
  CommandOptions,
  Context,
  ErrorCode,
  Fault,
  FaultKind,
  Handle,
  KeyFile,
  Log,
  Logger,
  LogRecord,
  Machine,
  MachineDefinition,
  Outcome,
  QueryOptions,
  ReadOptions,
  ReceiptEvent,
  ReplicaStatus,
  Role,
  TailOptions,
  ViewEvent,
  WatchOptions,
} from '@xpaxos/core';

// For writing adapters.
export type { Crypto, Link, LinkEvents, Signer, Transport, TransportOptions } from '@xpaxos/core';
