export { defineMachine, Rejection, XPaxosError } from '@xpaxos/core';
export { connect, connectLog, openLog, openReplica, verifyEvidence, verifyReceipt } from './open.ts';

export type { ConnectionOptions, TlsFiles } from '@xpaxos/transport-ws';
export type { ClusterSource, KeySource } from './config-files.ts';
export type { ConnectOptions, HandleOptions, LogOptions, ReplicaOptions } from './open.ts';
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
  LogReplica,
  Machine,
  MachineDefinition,
  Outcome,
  QueryOptions,
  ReadOptions,
  ReceiptEvent,
  Replica,
  ReplicaStatus,
  Role,
  TailOptions,
  ViewEvent,
  WatchOptions,
} from '@xpaxos/core';

// For writing adapters.
export type {
  Callback,
  ChunkPart,
  Cluster,
  Crypto,
  Done,
  Extent,
  Hash,
  Link,
  LinkEvents,
  PublicKey,
  Signer,
  Storage,
  Transport,
  TransportOptions,
} from '@xpaxos/core';
