import { dirname, join } from 'node:path';
import type { CatchUpProgress, ChangeOptions, Cluster, Membership } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { loadCluster } from '../../config-files.ts';
import { connect } from '../../open.ts';
import type { ClientOptions } from '../client-commands.ts';
import { printable } from '../output.ts';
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

function describe({ cluster, next }: Outcome, path: string): string {
  const ids = (isStandby: boolean): string =>
    cluster.replicas.flatMap(({ id, standby = false }) => (standby === isStandby ? id : [])).join(', ');
  const standbys = ids(true) && `; ${ids(true)} on standby`;
  const state = `${path} is at epoch ${epochOf(cluster)}, with the voters ${ids(false)}${standbys}.`;
  return next === undefined ? state : `${state}\n\n${next}`;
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
  const cannotWrite = new AbortController();
  client.on('members', (cluster) => {
    writing = writing.then(() => rewrite(path, cluster));
    writing.catch(() => cannotWrite.abort());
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
    options: { timeoutMs: timeout, signal: cannotWrite.signal, onProgress },
    filed,
    beside: (name) => join(dirname(path), name),
    whenWaiting: (text) => (advice = text),
  }).finally(() => writing);
  await rewrite(path, outcome.cluster);
  const { cluster, ...rest } = outcome;
  console.log(json ? JSON.stringify({ ...summaryOf(cluster), ...rest }, null, 2) : describe(outcome, path));
}
