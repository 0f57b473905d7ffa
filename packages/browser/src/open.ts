import {
  checkEvidence,
  checkReceipt,
  harmless,
  LogHandle,
  logMachine,
  MachineHandle,
  newKey,
  startClient,
  XPaxosError,
} from '@xpaxos/core';
import type {
  AnyMachine,
  Client,
  ClusterFile,
  Crypto,
  Fault,
  KeyFile,
  Log,
  Logger,
  LogRecord,
  NewKey,
  Transport,
} from '@xpaxos/core';
import { browserTransport } from '@xpaxos/transport-ws/browser';
import { nobleCrypto } from 'xpaxos/noble';
import { browserClock } from './browser-clock.ts';
import { loadCluster, loadKey } from './config.ts';

export interface HandleOptions {
  /** The parsed cluster file. */
  readonly cluster: ClusterFile;
  /** The parsed key file. Whoever can load it can sign commands. */
  readonly key: KeyFile;
  /** `console` fits. */
  readonly logger?: Logger | undefined;
  /** noble by default. */
  readonly crypto?: Crypto | undefined;
  /** Links over the built-in WebSocket by default. */
  readonly transport?: Transport | undefined;
}

export interface ConnectOptions<Machine extends AnyMachine = AnyMachine> extends HandleOptions {
  /** If given, calls fail with MACHINE_MISMATCH unless the cluster runs this name, and this version or a `previous`. */
  readonly machine?: Machine | Pick<AnyMachine, 'name' | 'version'> | undefined;
}

type Wiring = Omit<Parameters<typeof startClient>[0], 'machine'>;

function wire(options: HandleOptions | undefined): Wiring {
  if (!options) throw new XPaxosError('BAD_CONFIG', 'The options are missing. Pass { cluster, key }.');
  const { crypto = nobleCrypto, transport = browserTransport() } = options;
  return {
    cluster: loadCluster(options.cluster, crypto),
    key: loadKey(options.key),
    transport,
    clock: browserClock,
    crypto,
    logger: harmless(options.logger),
  };
}

/** Calls a cluster from a page or a worker. Resolves at once; calls wait for the cluster, each until its deadline. */
export async function connect<Machine extends AnyMachine = AnyMachine>(
  options: ConnectOptions<Machine>,
): Promise<Client<Machine>> {
  return await startClient({ ...wire(options), machine: options.machine }, MachineHandle<Machine>);
}

/** Uses a log from outside. Resolves at once; calls wait for the cluster, each until its deadline. */
export async function connectLog<Value = unknown>(options: HandleOptions): Promise<Log<Value>> {
  return await startClient({ ...wire(options), machine: logMachine }, LogHandle<Value>);
}

/** Makes the key of a new client. */
export function generateKey(): Promise<NewKey> {
  return Promise.resolve(newKey(nobleCrypto));
}

/** Checks what `log.receipt` gave, offline. Returns the record that it proves, or throws BAD_RECEIPT. */
export function verifyReceipt<Value = unknown>(cluster: ClusterFile, receipt: string): LogRecord<Value> {
  return checkReceipt(loadCluster(cluster, nobleCrypto), nobleCrypto, receipt);
}

/** Checks a fault's `evidence` offline. Returns the fault that it proves, or throws BAD_EVIDENCE. */
export function verifyEvidence(cluster: ClusterFile, evidence: string): Fault {
  return checkEvidence(loadCluster(cluster, nobleCrypto), nobleCrypto, evidence);
}
