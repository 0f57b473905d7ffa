import { checkEvidence, checkReceipt, harmless, LogHandle, logMachine, MachineHandle } from '@xpaxos/core';
import { startClient, startReplica, systemClock, XPaxosError } from '@xpaxos/core';
import type { AnyMachine, Client, Crypto, Fault, Log, Logger, LogRecord, LogReplica } from '@xpaxos/core';
import type { Replica, Storage, Transport } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { fileStorage } from '@xpaxos/storage-fs';
import {
  webSocketTransport,
  type ConnectionOptions,
  type HttpServer,
  type TlsFiles,
} from '@xpaxos/transport-ws';
import { refuseUnknownOptions } from './check-options.ts';
import { loadCluster, loadKey, type ClusterSource, type KeySource } from './config-files.ts';

export interface HandleOptions {
  readonly cluster: ClusterSource;
  /** A path, the parsed file, or `env:NAME` for an environment variable that holds the file's text. */
  readonly key: KeySource;
  /** `console` fits. */
  readonly logger?: Logger | undefined;
  /** libsodium by default. */
  readonly crypto?: Crypto | undefined;
  /** WebSocket links by default. */
  readonly transport?: Transport | undefined;
}

export interface ConnectOptions<Machine extends AnyMachine = AnyMachine> extends HandleOptions {
  /** If given, calls fail with MACHINE_MISMATCH unless the cluster runs this name, and this version or a `previous`. */
  readonly machine?: Machine | Pick<AnyMachine, 'name' | 'version'> | undefined;
}

export interface LogOptions extends HandleOptions {
  /** This replica's own directory, made if it is missing. Needed unless `storage` is given. */
  readonly data?: string | undefined;
  readonly storage?: Storage | undefined;
  /** The `host:port` that the default transport binds, if not the one in the cluster file, as behind NAT. */
  readonly listen?: string | undefined;
  /**
   * The application's `node:http` or `node:https` server, to share in place of binding a port. The replica takes WebSocket
   * upgrades to `/xpaxos`. Making it listen at the replica's address, and closing it, stay with the application.
   */
  readonly server?: HttpServer | undefined;
  /** Your own certificate, which browsers need, to show in place of the pinned one. Changes to the files are picked up. */
  readonly tls?: TlsFiles | undefined;
  /** Limits on connections to this replica. */
  readonly connections?: ConnectionOptions | undefined;
}

export interface ReplicaOptions<Machine extends AnyMachine = AnyMachine> extends LogOptions {
  readonly machine: Machine;
  /**
   * For one start of every replica, after fixing a machine whose wrong results were certified by chance:
   * goes on even though replaying the log now gives other results than callers were told.
   */
  readonly acceptNewResults?: boolean | undefined;
}

type Wiring = Omit<Parameters<typeof startClient>[0], 'machine'>;

export function wire(options: LogOptions | undefined): Wiring {
  if (!options) throw new XPaxosError('BAD_CONFIG', 'The options are missing. Pass { cluster, key }.');
  refuseUnknownOptions(options);
  const { crypto = nativeCrypto, listen, server, tls, connections } = options;
  const logger = harmless(options.logger);
  for (const [name, value] of Object.entries({ server, tls, connections })) {
    if (value === undefined || !options.transport) continue;
    throw new XPaxosError(
      'BAD_CONFIG',
      `Both "${name}" and "transport" are given, but only the default transport takes "${name}". Remove one of them.`,
    );
  }
  const cluster = loadCluster(options.cluster, crypto);
  const key = loadKey(options.key);
  return {
    cluster,
    key,
    transport:
      options.transport ?? webSocketTransport({ connections, listen, server, tls, pinned: key.tls, logger }),
    clock: systemClock(setImmediate),
    crypto,
    logger,
  };
}

function storageFor({ data, storage }: LogOptions): Storage {
  if (storage && data === undefined) return storage;
  if (!storage && typeof data === 'string' && data !== '') return fileStorage(data);
  throw new XPaxosError(
    'BAD_CONFIG',
    'A replica needs one place for its data. Give either "data", the path of a directory, or a "storage" adapter.',
  );
}

/** Makes this process a replica. Resolves once it listens; `ready()` waits for the cluster. */
export async function openReplica<Machine extends AnyMachine>(
  options: ReplicaOptions<Machine>,
): Promise<Replica<Machine>> {
  const wiring = wire(options);
  const { machine, acceptNewResults } = options;
  return await startReplica(
    { ...wiring, machine, acceptNewResults, storage: storageFor(options) },
    MachineHandle<Machine>,
  );
}

/** Makes this process a replica of a log. Resolves once it listens; `ready()` waits for the cluster. */
export async function openLog<Value = unknown>(options: LogOptions): Promise<LogReplica<Value>> {
  return await startReplica(
    { ...wire(options), machine: logMachine, storage: storageFor(options) },
    LogHandle<Value>,
  );
}

/** Calls a cluster from outside. Resolves at once; calls wait for the cluster, each until its deadline. */
export async function connect<Machine extends AnyMachine = AnyMachine>(
  options: ConnectOptions<Machine>,
): Promise<Client<Machine>> {
  return await startClient({ ...wire(options), machine: options.machine }, MachineHandle<Machine>);
}

/** Uses a log from outside. Resolves at once; calls wait for the cluster, each until its deadline. */
export async function connectLog<Value = unknown>(options: HandleOptions): Promise<Log<Value>> {
  return await startClient({ ...wire(options), machine: logMachine }, LogHandle<Value>);
}

/** Checks what `log.receipt` gave, offline. Returns the record that it proves, or throws BAD_RECEIPT. */
export function verifyReceipt<Value = unknown>(cluster: ClusterSource, receipt: string): LogRecord<Value> {
  return checkReceipt(loadCluster(cluster, nativeCrypto), nativeCrypto, receipt);
}

/** Checks a fault's `evidence` offline. Returns the fault that it proves, or throws BAD_EVIDENCE. */
export function verifyEvidence(cluster: ClusterSource, evidence: string): Fault {
  return checkEvidence(loadCluster(cluster, nativeCrypto), nativeCrypto, evidence);
}
