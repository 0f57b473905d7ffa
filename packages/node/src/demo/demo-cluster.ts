import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { XPaxosError, type Client } from '@xpaxos/core';
import { freePorts } from '@xpaxos/examples/ports';
import type { Controls } from '../dashboard/server.ts';
import type { Sabotage } from '../dashboard/state.ts';
import { LOOPBACK } from '../listen.ts';
import { newCluster, type NewCluster } from '../new-cluster.ts';
import { connect } from '../open.ts';
import type { Opening, Order } from './orders.ts';

/** The build puts it beside the command. */
const REPLICA = new URL('demo-replica.js', import.meta.url);
const REPLICAS = 3;
const ACTIONS = ['crash', 'partition', 'corrupt', 'restore'] as const;
const LOAD = { everyMs: 50, calls: 10, mostWaiting: 50 };

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

async function kill(child: ChildProcess): Promise<void> {
  if (!isRunning(child)) return;
  child.kill('SIGKILL');
  await once(child, 'exit');
}

/** Keeps few calls waiting, so that an outage is not followed by a flood. Returns a function that ends it. */
function countSteadily(client: Client): () => void {
  let waiting = 0;
  const settled = (): number => waiting--;
  const timer = setInterval(() => {
    for (let calls = 0; calls < LOAD.calls && waiting < LOAD.mostWaiting; calls++, waiting++) {
      client.commands.add!(1).then(settled, settled);
    }
  }, LOAD.everyMs);
  return () => clearInterval(timer);
}

/** Replica processes on loopback, with keys that are only in memory and data in a temporary directory. */
export class DemoCluster implements Controls, AsyncDisposable {
  readonly directory = mkdtempSync(join(tmpdir(), 'xpaxos-demo-'));
  readonly sabotage: Record<string, Sabotage | 'busy'> = {};
  private readonly made: NewCluster;
  private readonly admin: Client;
  private readonly children = new Map<string, ChildProcess>();
  private readonly stopLoad: () => void;
  private isDisposed = false;

  private constructor(made: NewCluster, admin: Client) {
    this.made = made;
    this.admin = admin;
    this.stopLoad = countSteadily(admin);
  }

  static async create(): Promise<DemoCluster> {
    const addresses = (await freePorts(REPLICAS)).map((port) => `${LOOPBACK}:${port}`);
    // Small, so that the log stays small and a repair replays little.
    const made = newCluster(addresses, { checkpointBytes: 2 ** 20 });
    return new DemoCluster(made, await connect({ cluster: made.cluster, key: made.keys.get('admin')! }));
  }

  as(id: string): Pick<Opening, 'cluster' | 'key'> {
    return { cluster: this.made.cluster, key: this.made.keys.get(id)! };
  }

  async start(): Promise<void> {
    await Promise.all(this.made.cluster.replicas.map(({ id }) => this.launch(id)));
  }

  act(id: string, name: string): Promise<void> | undefined {
    const action = ACTIONS.find((known) => known === name);
    if (!action || !this.children.has(id)) return undefined;
    const present = this.sabotage[id];
    if (present === 'busy' || (action === 'restore') !== (present !== undefined)) {
      return Promise.reject(new Error(`${id} cannot take that now. Bring it back first, or wait.`));
    }
    return action === 'restore' ? this.restore(id, present!) : this.harm(id, action);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isDisposed = true;
    this.stopLoad();
    await Promise.all([...this.children.values()].map(kill));
    rmSync(this.directory, { recursive: true, force: true });
    await this.admin.close();
  }

  private async harm(id: string, action: Sabotage): Promise<void> {
    this.sabotage[id] = action;
    if (action === 'crash') await kill(this.children.get(id)!);
    else this.order(id, action);
  }

  private async restore(id: string, harm: Sabotage): Promise<void> {
    this.sabotage[id] = 'busy';
    try {
      if (harm === 'partition') this.order(id, 'mend');
      else await this.launch(id);
      if (harm === 'corrupt') await this.pardon(id);
      Reflect.deleteProperty(this.sabotage, id);
    } catch (error) {
      this.sabotage[id] = harm;
      throw error;
    }
  }

  /** A lie is proven only once the right result is certified, so the pardon waits for a commit if one can be had. */
  private async pardon(id: string): Promise<void> {
    await this.admin.status();
    await this.admin.pardon(id);
  }

  private order(id: string, order: Order | Opening): void {
    this.children.get(id)!.send(order, () => undefined);
  }

  private async launch(id: string): Promise<void> {
    const earlier = this.children.get(id);
    if (earlier) await kill(earlier);
    if (this.isDisposed) return;
    const child = fork(REPLICA, { execArgv: [] });
    this.children.set(id, child);
    this.order(id, { ...this.as(id), data: join(this.directory, id) });
    // One that stops itself can then be brought back too.
    child.once('exit', () => (this.sabotage[id] ??= 'crash'));
    await Promise.race([once(child, 'message'), once(child, 'exit')]);
    if (!isRunning(child)) throw new XPaxosError('CLOSED', `${id} did not start. Its reason is on stderr.`);
  }
}
