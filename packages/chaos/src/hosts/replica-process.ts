import { spawn, type ChildProcess } from 'node:child_process';
import { copyFileSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cluster, KeyFile } from '@xpaxos/core';
import { workPath, type Plan } from '../plan.ts';
import { REMOVED, type Finding, type News, type Order, type Setup } from '../replica/orders.ts';
import { nameOf } from '../settings.ts';
import { filesOf } from './cluster-files.ts';
import type { Namespace } from './namespace.ts';

export interface ProcessEvents {
  news(news: News): void;
  /** It ended without being killed. */
  stopped(how: string): void;
}

/** The replica of one host, through all the processes, keys and ids that it has in a run. */
export class ReplicaProcess {
  readonly data: string;
  id: string;
  /** Whether its present process may end because its key has left the cluster. */
  mayBeRemoved = false;
  private readonly setup: Setup;
  private readonly command: readonly string[];
  private readonly log: number;
  private readonly events: ProcessEvents;
  private child: ChildProcess | undefined;
  private onFinding: ((finding: Finding) => void) | undefined;

  constructor(plan: Plan, replica: number, namespace: Namespace, events: ProcessEvents) {
    const name = nameOf(replica);
    this.data = workPath(plan, name);
    this.events = events;
    this.log = openSync(join(plan.folder, `${name}.log`), 'a');
    this.id = name;
    const { cluster, key } = filesOf(plan, name);
    const setup = (this.setup = { cluster: workPath(plan, `${name}.json`), key, data: this.data });
    copyFileSync(cluster, setup.cluster);
    const program = [process.execPath, workPath(plan, 'replica.js'), JSON.stringify(setup)];
    // The kernel then ends it with this process, even while it is paused.
    this.command = namespace.enter('setpriv', '--pdeathsig', 'KILL', ...program);
  }

  /** For its next start. Its file is its own and seldom renewed, so most starts are with an old one. */
  give(file: Cluster, key?: KeyFile): void {
    writeFileSync(this.setup.cluster, JSON.stringify(file));
    if (key) writeFileSync(this.setup.key, JSON.stringify(key));
  }

  /** Makes way for a new replica, which has no data. */
  become(id: string): void {
    this.id = id;
    rmSync(this.data, { recursive: true });
  }

  /** Resolves once it listens, or has stopped. */
  start(): Promise<void> {
    this.mayBeRemoved = false;
    // Detached, so that Ctrl-C is not taken for a replica that stopped.
    const child = spawn('nsenter', this.command, {
      detached: true,
      stdio: ['ignore', this.log, this.log, 'ipc'],
    });
    this.child = child;
    return new Promise((resolve) => {
      child.on('message', (news: News) => {
        if (news.type === 'listening') resolve();
        else if (news.type === 'finding') this.onFinding?.(news.finding);
        else this.events.news(news);
      });
      child.on('exit', (code, signal) => {
        resolve();
        if (this.child !== child) return;
        this.child = undefined;
        if (code !== REMOVED || !this.mayBeRemoved) this.events.stopped(signal ?? `exit code ${code!}`);
      });
    });
  }

  async kill(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child) await new Promise((exited) => child.once('exit', exited).kill('SIGKILL'));
  }

  signal(signal: 'SIGSTOP' | 'SIGCONT'): void {
    this.child?.kill(signal);
  }

  order(order: Order): void {
    // It fails only if the process has ended, which is reported on its own.
    this.child?.send(order, () => undefined);
  }

  /** One at a time. */
  examine(): Promise<Finding> {
    this.order({ type: 'examine' });
    return new Promise((resolve) => (this.onFinding = resolve));
  }
}
