import { existsSync, renameSync, statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, ClusterStatus, ReplicaStatus } from 'xpaxos';
import { Deployment } from '../deployment.ts';
import { inSandbox, type Sandbox, type Server } from '../sandbox.ts';
import { DEFAULT_SETUP } from '../system.ts';
import { CheckpointWatch } from './checkpoint-watch.ts';
import { figure } from './format.ts';
import { memoryMiB } from './gauges.ts';
import { SteadyLoad } from './steady-load.ts';
import type { Workload } from './workloads.ts';

const POLL_MS = 25;
const PROGRESS_MS = 10_000;
const LEAST_FREE_GIB = 2;
const STATUS = { timeoutMs: 30_000 };

export interface RigOptions {
  readonly concurrency: number;
  readonly dir: string;
  /** For each thing that a run waits for. */
  readonly patience: number;
}

export interface Setup extends RigOptions {
  readonly workload: Workload;
  /** The faults that the cluster is sized for; 1 by default. */
  readonly t?: number;
}

/** Replica processes and a load on them. */
export class Rig {
  readonly deployment: Deployment;
  readonly load: SteadyLoad;
  readonly servers = new Map<string, Server>();
  private readonly sandbox: Sandbox;
  private readonly setup: Setup;
  private readonly client: Client;
  private readonly watches: CheckpointWatch[] = [];

  private constructor(setup: Setup, sandbox: Sandbox, deployment: Deployment, client: Client) {
    this.setup = setup;
    this.sandbox = sandbox;
    this.deployment = deployment;
    this.client = client;
    this.load = new SteadyLoad(client, setup.workload, setup.concurrency);
  }

  /** Runs `measure` under load on a fresh cluster, checks the final count, and removes everything. */
  static run<Result>(setup: Setup, measure: (rig: Rig) => Promise<Result>): Promise<Result> {
    return inSandbox(setup.dir, async (sandbox) => {
      const deployment = await Deployment.create(sandbox, { ...DEFAULT_SETUP, t: setup.t ?? 1 });
      await using client = await deployment.connect();
      const rig = new Rig(setup, sandbox, deployment, client);
      await Promise.all(deployment.network.replicas.map((id) => rig.start(id)));
      await client.ready(STATUS);
      rig.load.start();
      const result = await measure(rig);
      await rig.finish();
      return result;
    });
  }

  async start(id: string): Promise<void> {
    this.servers.set(id, await this.deployment.serve(id, this.setup.workload.machine(this.deployment, id)));
  }

  async kill(id: string, signal?: NodeJS.Signals): Promise<void> {
    await this.servers.get(id)!.kill(signal);
    this.servers.delete(id);
  }

  /** Moves its files away, since deleting gigabytes would take the disk from what is measured. */
  async wipe(id: string): Promise<void> {
    await this.kill(id);
    for (const path of [id, `${id}-state`].map((name) => this.deployment.path(name))) {
      if (existsSync(path)) renameSync(path, `${path}-wiped-${this.load.operations}`);
    }
  }

  /** The highest resident memory of each running replica so far, in MiB. */
  peaks(): string {
    return [...this.servers]
      .map(([id, { pid }]) => `${id} ${figure(memoryMiB(pid, 'peak'))}`)
      .sort()
      .join(', ');
  }

  status(): Promise<ClusterStatus> {
    return this.client.status(STATUS);
  }

  async view(): Promise<number> {
    return (await this.status()).view!;
  }

  /** It is kept up to date while the rig waits. */
  watchCheckpoints(id: string): CheckpointWatch {
    const watch = new CheckpointWatch(this.deployment.path(id));
    this.watches.push(watch);
    return watch;
  }

  /** Waits, with word of its progress, and gives up when a replica dies or time or disk runs out. */
  async until(what: string, isDone: () => boolean | Promise<boolean>): Promise<void> {
    const start = performance.now();
    for (let reports = 1; ;) {
      this.checkHealth();
      for (const watch of this.watches) watch.look(this.load.operations);
      if (await isDone()) return;
      const ms = performance.now() - start;
      if (ms > this.setup.patience * 60_000) {
        throw new Error(`Waited ${this.setup.patience} min for ${what}. --patience allows more.`);
      }
      await sleep(POLL_MS);
      if (ms < reports * PROGRESS_MS) continue;
      reports++;
      console.error(`Waiting for ${what}: ${figure(ms / 1000)} s, ${figure(this.load.operations)} writes.`);
    }
  }

  untilWrites(total: number): Promise<void> {
    return this.until(`${figure(total)} writes`, () => this.load.operations >= total);
  }

  /** Resolves once writes made after this moment have been acknowledged. */
  progress(): Promise<void> {
    return this.untilWrites(this.load.operations + 3 * this.setup.concurrency);
  }

  /** Until a replica takes part, and has applied all that any replica had when they were last asked. */
  async untilCaughtUp(id: string, seen?: (status: ReplicaStatus) => void): Promise<void> {
    // A new connection dials at once, and its questions do not queue behind the load.
    await using observer = await this.deployment.connect();
    let target: number | undefined;
    await this.until(`${id} to catch up`, async () => {
      const { replicas } = await observer.status(STATUS);
      const own = replicas.find((replica) => replica.id === id)!;
      seen?.(own);
      const highest = Math.max(1, ...replicas.map(({ applied }) => applied ?? 0));
      const isCaughtUp = own.problem === undefined && own.applied! >= (target ?? highest);
      target = highest;
      return isCaughtUp;
    });
  }

  private checkHealth(): void {
    if (this.load.failure) throw this.load.failure;
    this.sandbox.refuseCasualties();
    const { bavail, bsize } = statfsSync(this.sandbox.directory);
    if (bavail * bsize < LEAST_FREE_GIB * 2 ** 30) {
      throw new Error(
        `Less than ${LEAST_FREE_GIB} GiB of disk is left. Choose a smaller run, or another --dir.`,
      );
    }
  }

  private async finish(): Promise<void> {
    await this.load.stop();
    this.checkHealth();
    const [fault] = (await this.status()).faults;
    if (fault) throw new Error(`${fault.replica} was proven faulty: ${fault.kind}.`);
    console.error(`Each of ${figure(this.load.operations)} writes was applied exactly once.`);
  }
}
