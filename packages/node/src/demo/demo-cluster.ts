import { fileURLToPath } from 'node:url';
import type { Client } from '@xpaxos/core';
import { LocalCluster } from '@xpaxos/examples/local-cluster';
import type { Controls } from '../dashboard/server.ts';
import type { Sabotage } from '../dashboard/state.ts';
import { connect } from '../open.ts';
import type { Order } from './replica.ts';
import { countSteadily } from './steady-load.ts';

// The build puts both beside this code.
const CLI = fileURLToPath(new URL('cli.js', import.meta.url));
const REPLICA = new URL('demo-replica.js', import.meta.url);
const ACTIONS = ['crash', 'partition', 'corrupt', 'restore'] as const;

/** Three replicas of a counter under a light load, which the dashboard's buttons harm and bring back. */
export class DemoCluster implements Controls, AsyncDisposable {
  readonly local: LocalCluster = new LocalCluster(3, CLI);
  readonly sabotage: Record<string, Sabotage | 'busy'> = {};
  private admin: Client | undefined;
  private stopLoad: (() => void) | undefined;

  async start(): Promise<void> {
    const { local } = this;
    await local.init();
    // Small, so that the log stays small and a repair replays little.
    local.configure({ checkpointBytes: 2 ** 20 });
    await Promise.all(local.ids.map((id) => this.launch(id)));
    this.admin = await connect(local.as('admin'));
    this.stopLoad = countSteadily(this.admin);
  }

  act(id: string, name: string): Promise<void> | undefined {
    const action = ACTIONS.find((known) => known === name);
    if (!action || !this.local.ids.includes(id)) return undefined;
    const present = this.sabotage[id];
    if (present === 'busy' || (action === 'restore') !== (present !== undefined)) {
      return Promise.reject(new Error(`${id} cannot take that now. Bring it back first, or wait.`));
    }
    return action === 'restore' ? this.restore(id, present!) : this.harm(id, action);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.stopLoad?.();
    await this.local[Symbol.asyncDispose]();
    await this.admin?.close();
  }

  private async harm(id: string, action: Sabotage): Promise<void> {
    this.sabotage[id] = action;
    if (action === 'crash') await this.local.kill([id]);
    else this.order(id, action);
  }

  private async restore(id: string, harm: Sabotage): Promise<void> {
    this.sabotage[id] = 'busy';
    try {
      if (harm === 'partition') this.order(id, 'mend');
      else await this.local.kill([id]).then(() => this.launch(id));
      if (harm === 'corrupt') await this.pardon(id);
      Reflect.deleteProperty(this.sabotage, id);
    } catch (error) {
      this.sabotage[id] = harm;
      throw error;
    }
  }

  /** A lie is proven only once the right result is certified, so the pardon waits for a commit if one can be had. */
  private async pardon(id: string): Promise<void> {
    await this.admin!.status();
    await this.admin!.pardon(id);
  }

  private order(id: string, order: Order): void {
    this.local.replica(id).tell(order);
  }

  private async launch(id: string): Promise<void> {
    await this.local.embed([id], REPLICA);
    const { exited } = this.local.replica(id);
    void exited.then(({ code, stderr }) => {
      // One that stops itself can then be brought back too.
      this.sabotage[id] ??= 'crash';
      if (code !== null) console.error(stderr.trimEnd());
    });
  }
}
