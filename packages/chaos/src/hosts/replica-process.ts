import { spawn, type ChildProcess } from 'node:child_process';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { workPath, type Plan } from '../plan.ts';
import type { Finding, News, Order, Setup } from '../replica/orders.ts';
import { nameOf } from '../settings.ts';
import { filesOf } from './cluster-files.ts';
import type { Namespace } from './namespace.ts';

export interface ProcessEvents {
  news(news: News): void;
  /** It ended without being killed. */
  stopped(how: string): void;
}

/** One replica, through all the processes that it has in a run. */
export class ReplicaProcess {
  readonly data: string;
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
    const setup: Setup = { ...filesOf(plan, name), data: this.data };
    const program = [process.execPath, workPath(plan, 'replica.js'), JSON.stringify(setup)];
    // The kernel then ends it with this process, even while it is paused.
    this.command = namespace.enter('setpriv', '--pdeathsig', 'KILL', ...program);
  }

  /** Resolves once it listens, or has stopped. */
  start(): Promise<void> {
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
        this.events.stopped(signal ?? `exit code ${code!}`);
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
