import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  XPaxosError,
  type CatchUpProgress,
  type ChangeOptions,
  type Cluster,
  type ClusterStatus,
  type Membership,
} from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { loadCluster } from '../../config-files.ts';
import { connect } from '../../open.ts';
import { glanceMs, type ClientOptions } from '../client-commands.ts';
import { printable } from '../output.ts';
import { firstSignal } from '../signals.ts';
import { checkRewritable, epochOf, rewrite } from './kept-file.ts';

const QUIET_MS = 1000;
const PROGRESS_EVERY_MS = 5000;

export interface MembersFlags extends ClientOptions {
  readonly json?: boolean;
}

/** What one subcommand works with. */
export interface Session {
  readonly members: Membership;
  readonly options: ChangeOptions;
  /** The file as it was found. */
  readonly filed: Cluster;
  /** The newest file that the replicas have handed over. */
  latest(): Cluster;
  status(): Promise<ClusterStatus>;
  /** The path of a file beside the cluster file. */
  beside(name: string): string;
  /** Says this once, when the call begins to wait for a standby. */
  whenWaiting(advice: string): void;
}

export interface Outcome {
  readonly cluster: Cluster;
  /** The new member's. */
  readonly keyFile?: string;
  /** What is left to the operator. */
  readonly next?: string;
}

export function summaryOf(cluster: Cluster): Pick<Cluster, 'replicas' | 'clients'> & { epoch: number } {
  const replicas = cluster.replicas.map((replica) => ({ ...replica, standby: replica.standby ?? false }));
  return { epoch: epochOf(cluster), replicas, clients: cluster.clients };
}

function describeFile(cluster: Cluster, path: string): string {
  const ids = (isStandby: boolean): string =>
    cluster.replicas.flatMap(({ id, standby = false }) => (standby === isStandby ? id : [])).join(', ');
  const standbys = ids(true) && `; ${ids(true)} on standby`;
  return `${path} is at epoch ${epochOf(cluster)}, with the voters ${ids(false)}${standbys}.`;
}

function interrupted({ outcome }: XPaxosError, cluster: Cluster, path: string): XPaxosError {
  const sentences = [
    `Interrupted. ${describeFile(cluster, path)}`,
    'Run the same command again to carry on.',
    outcome === 'unknown' && 'Its last step may yet take effect, so keep any key file that it wrote.',
    cluster.replicas.some(({ standby }) => standby) &&
      'To give up on a standby, use `xpaxos members remove`.',
  ];
  return new XPaxosError('ABORTED', sentences.filter(Boolean).join(' '), { outcome });
}

function describeProgress({ replica, applied, target, problem }: CatchUpProgress): string {
  return printable(
    `Waiting for ${replica}${applied === null ? '' : `, at ${applied} of ${target}`}. ${problem}`,
  );
}

/** Runs a subcommand, keeps the cluster file up with each epoch on the way, and prints the outcome. */
export async function runSession(
  flags: MembersFlags,
  work: (session: Session) => Promise<Outcome>,
): Promise<void> {
  const { cluster: path, key, json, timeout } = flags;
  const filed = loadCluster(path, nativeCrypto);
  checkRewritable(path);
  await using client = await connect({ cluster: filed, key });

  let writing = Promise.resolve();
  let latest = filed;
  const stop = new AbortController();
  void firstSignal().then(() => stop.abort());
  client.on('members', (cluster) => {
    latest = cluster;
    writing = writing.then(() => rewrite(path, cluster));
    writing.catch(() => stop.abort());
  });

  let advice: string | undefined;
  let dueAt = performance.now() + QUIET_MS;
  const onProgress = (progress: CatchUpProgress): void => {
    const next = progress.applied === null ? advice : undefined;
    if (next === undefined && performance.now() < dueAt) return;
    dueAt = performance.now() + PROGRESS_EVERY_MS;
    advice = undefined;
    const text = `${next === undefined ? '' : `${next}\n\n`}${describeProgress(progress)}`;
    // The advice names the file, which must list the standby by then.
    writing.then(
      () => console.error(json ? JSON.stringify({ progress, next }) : text),
      () => undefined,
    );
  };

  const outcome = await work({
    members: client.members,
    options: { timeoutMs: timeout, signal: stop.signal, onProgress },
    filed,
    latest: () => latest,
    async status() {
      const status = await client.status({ timeoutMs: glanceMs(flags) });
      // Events come a turn later, and `latest` must be as new as this.
      await nextTurn();
      return status;
    },
    beside: (name) => join(dirname(path), name),
    whenWaiting: (text) => (advice = text),
  })
    .finally(() => writing)
    .catch((error: unknown) => {
      const isInterrupted = error instanceof XPaxosError && error.code === 'ABORTED';
      throw isInterrupted ? interrupted(error, latest, path) : error;
    });
  await rewrite(path, outcome.cluster);
  const { cluster, ...rest } = outcome;
  const text = [describeFile(cluster, path), rest.next ?? []].flat().join('\n\n');
  console.log(json ? JSON.stringify({ ...summaryOf(cluster), ...rest }, null, 2) : text);
}
