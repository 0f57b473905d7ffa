import type { ClientOptions } from '../client/client-core.ts';
import { Source } from '../client/source.ts';
import type { Cluster, Key } from '../config/cluster.ts';
import { XPaxosError } from '../errors.ts';
import { defineMachine, type AnyMachine, type MachineDefinition } from '../machine/define-machine.ts';
import { logEvent } from '../log-events.ts';
import { Monitor } from '../monitor/monitor.ts';
import type { Clock, Crypto, Logger, Storage, Transport } from '../ports.ts';
import { checkFirstVersion } from '../runtime/first-version.ts';
import { checkIdentity, identify, resumeEpoch } from '../runtime/identity.ts';
import { Journal } from '../runtime/journal.ts';
import type { RuntimeObserver } from '../runtime/replica-runtime.ts';
import { maxFrameBytes } from '../wire/limits.ts';
import type { Identity } from '../wire/records.ts';
import { BaseHandle, type HandleParts } from './handle.ts';
import type { Metrics, Monitored } from './metrics-types.ts';
import { XPAXOS, type Stack } from './stack.ts';

interface StartOptions {
  readonly cluster: Cluster;
  readonly key: Key;
  readonly transport: Transport;
  readonly crypto: Crypto;
  readonly clock: Clock;
  readonly logger?: Logger;
}

export interface StartClientOptions extends StartOptions {
  readonly machine?: ClientOptions['machine'];
}

export interface StartReplicaOptions extends StartOptions {
  readonly machine: AnyMachine;
  readonly storage: Storage;
  readonly acceptNewResults?: boolean;
}

/** Resolves at once; calls wait for the links. */
export async function startClient<Handle extends BaseHandle>(
  options: StartClientOptions,
  HandleClass: new (parts: HandleParts) => Handle,
  stack: Stack = XPAXOS,
): Promise<Handle> {
  const { cluster, transport, crypto, clock, machine, logger } = options;
  const signer = crypto.signer(options.key.secretKey);
  const verifier = stack.verifier(cluster, crypto, signer.publicKey);
  if (!verifier.roster.callerOf(signer.publicKey)) {
    throw new XPaxosError(
      'UNAUTHORIZED',
      'The key is not in the cluster file. If the key is new, the file may be old: get the present one. Otherwise the key was revoked, or is of another cluster.',
    );
  }
  const client = stack.client({
    signer,
    verifier,
    clock,
    machine,
    logger,
    membersChanged: (members) => transport.update(members),
  });
  await transport.start(
    { cluster, crypto, signer, replica: undefined, maxFrameBytes: maxFrameBytes(cluster) },
    client,
  );
  const release = (): Promise<void> => {
    client.core.close(new XPaxosError('CLOSED', 'The client was closed. Connect again to make calls.'));
    return transport.close();
  };
  return new HandleClass({ source: new Source(client.core), transport, release });
}

/** A damaged log may have held promises that cannot be had back from peers, so none of it is trusted. */
async function openJournal(
  options: StartReplicaOptions,
  identity: Identity,
  newJournal: () => Journal,
): Promise<[Journal, Identity]> {
  const { cluster, storage, logger } = options;
  const open = async (): Promise<[Journal, Identity]> => {
    const journal = newJournal();
    const { hasSetAside } = await storage.open((encoded, extent) => {
      const stored = journal.replay(encoded, extent);
      if (stored) checkIdentity(stored, identity, storage.name);
    });
    journal.endReplay();
    return [journal, { ...identity, replacesLostData: hasSetAside }];
  };
  try {
    return await open();
  } catch (error) {
    if (!(error instanceof XPaxosError) || error.code !== 'DATA_CORRUPT') throw error;
    if (cluster.replicas.filter(({ standby }) => !standby).length === 1) {
      const remedy =
        'There is no other replica to repair it from. Nothing was deleted; use "xpaxos restore" on a backup.';
      throw new XPaxosError('DATA_CORRUPT', `${error.message} ${remedy}`, { cause: error });
    }
    logEvent(
      logger,
      'disk_damaged',
      `${error.message} The log is set aside, and this replica recovers from its peers.`,
    );
    await storage.close();
    await storage.setAside();
    return open();
  }
}

/** Resolves once the replica has read its log and listens. It does not wait for its peers. */
export async function startReplica<Handle extends BaseHandle>(
  options: StartReplicaOptions,
  HandleClass: new (parts: HandleParts) => Handle,
  stack: Stack = XPAXOS,
): Promise<Handle & Monitored & { readonly id: string }> {
  const { cluster, transport, storage, crypto, clock, logger, acceptNewResults } = options;
  const machine = defineMachine(options.machine as MachineDefinition<unknown, object, object>);
  const signer = crypto.signer(options.key.secretKey);
  const filed = stack.verifier(cluster, crypto, signer.publicKey);
  const monitor = new Monitor(clock);
  const releaseAdapters = (): Promise<void> => {
    monitor.stop();
    return transport.close().finally(() => storage.close());
  };
  try {
    const [journal, identity] = await openJournal(
      options,
      identify(filed.roster, signer.publicKey, machine, crypto),
      () => new Journal(storage, filed.crypto, cluster.windowBytes, stack.emptyState(crypto)),
    );
    const verifier = resumeEpoch(filed, journal.state, signer.publicKey);
    await checkFirstVersion(journal, machine, verifier.roster);
    const observer: RuntimeObserver = {
      membersChanged: (members) => transport.update(members),
      failed: (error: XPaxosError): void => clock.defer(() => void BaseHandle.stop(handle, error)),
    };
    const runtime = stack.replica({
      identity,
      signer,
      verifier,
      machine,
      journal,
      clock,
      logger,
      observer,
      monitor,
      acceptNewResults,
    });
    const handle = new HandleClass({
      source: new Source(runtime.client, runtime.state),
      transport,
      release: () => new Promise<void>((resolve) => runtime.close(resolve)).then(releaseAdapters),
    });
    const { roster } = verifier;
    const replica = roster.indexOf(signer.publicKey);
    await transport.start(
      { cluster: roster.cluster, crypto, signer, replica, maxFrameBytes: maxFrameBytes(cluster) },
      runtime.links,
    );
    runtime.start();
    const metrics = (): Promise<Metrics> => new Promise((resolve) => monitor.read(resolve));
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- it is the same instance
    return Object.assign(handle, { id: identity.replica, metrics });
  } catch (error) {
    await releaseAdapters();
    throw error;
  }
}
