import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deadline } from './deadline.ts';

const START_MS = 30_000;
const SCRATCH_MIB = 768;
const KEPT_OUTPUT_CHARACTERS = 2000;

interface Child {
  readonly name: string;
  readonly process: ChildProcess;
  readonly ended: Promise<unknown>;
  output: string;
}

export interface Server {
  readonly pid: number;
  /** What it last wrote to standard error. */
  output(): string;
  /** Ends it, by default as a crash would. It is then no casualty. */
  kill(signal?: NodeJS.Signals): Promise<void>;
}

/** A temporary directory and the processes that use it. Both go on `close`, or when this process exits. */
export class Sandbox {
  readonly directory: string;
  private readonly children: Child[] = [];

  constructor(parent: string) {
    this.directory = mkdtempSync(join(parent, 'xpaxos-bench-'));
    process.on('exit', this.destroy);
  }

  /** Runs a command to its end. */
  async run(name: string, command: string, args: readonly string[]): Promise<void> {
    const child = this.spawn(name, command, args);
    await deadline(child.ended, START_MS, `${name} did not finish`);
    if (child.process.exitCode !== 0) throw new Error(`${name} failed.`);
    this.children.splice(this.children.indexOf(child), 1);
  }

  /** Starts a server, and resolves once it has printed `ready`. */
  async serve(name: string, command: string, args: readonly string[], ready: string): Promise<Server> {
    const child = this.spawn(name, command, args);
    const started = new Promise<void>((resolve, reject) => {
      child.process.stderr?.on('data', () => {
        if (child.output.includes(ready)) resolve();
      });
      void child.ended.then(() => reject(new Error(`${name} stopped while starting.`)));
    });
    await deadline(started, START_MS, `${name} did not start`);
    child.process.stderr?.on('data', () => (child.output = child.output.slice(-KEPT_OUTPUT_CHARACTERS)));
    return {
      pid: child.process.pid!,
      output: () => child.output,
      kill: async (signal = 'SIGKILL') => {
        child.process.kill(signal);
        await child.ended;
        this.children.splice(this.children.indexOf(child), 1);
      },
    };
  }

  /** Processes that failed or were killed. A cluster that lost a replica does less work per write. */
  casualties(): string[] {
    return this.children
      .filter(({ process }) => Boolean(process.exitCode) || process.signalCode !== null)
      .map(({ name }) => name);
  }

  refuseCasualties(): void {
    const casualties = this.casualties();
    if (casualties.length > 0) throw new Error(`${casualties.join(' and ')} stopped during the run.`);
  }

  /** The id of each process that has not ended, by name. */
  running(): Map<string, number> {
    const alive = this.children.filter(
      ({ process }) => process.exitCode === null && process.signalCode === null,
    );
    return new Map(alive.map(({ name, process }) => [name, process.pid!]));
  }

  signalAll(signal: NodeJS.Signals): void {
    for (const child of this.children) child.process.kill(signal);
  }

  /** A virtual machine may fill memory that it has not used lately ten times slower. This uses some, and frees it. */
  async warmPageCache(): Promise<void> {
    const path = join(this.directory, 'scratch');
    await this.run('dd', 'dd', ['if=/dev/zero', `of=${path}`, 'bs=1048576', `count=${SCRATCH_MIB}`]);
    rmSync(path);
  }

  /** Waits until the file system of the directory has written all that it holds. */
  sync(): Promise<void> {
    return this.run('sync', 'sync', ['-f', this.directory]);
  }

  /** What each process last wrote to standard error. */
  logs(): string {
    return this.children
      .filter(({ output }) => output !== '')
      .map(({ name, output }) => `--- ${name}\n${output.slice(-KEPT_OUTPUT_CHARACTERS).trimEnd()}`)
      .join('\n');
  }

  async close(): Promise<void> {
    this.signalAll('SIGKILL');
    await Promise.all(this.children.map(({ ended }) => ended));
    this.destroy();
  }

  private spawn(name: string, command: string, args: readonly string[]): Child {
    const process = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'] });
    const ended = new Promise((resolve) => process.once('close', resolve));
    const child = { name, process, ended, output: '' };
    process.stderr.setEncoding('utf8').on('data', (text: string) => (child.output += text));
    process.on('error', (error) => (child.output += error.message));
    this.children.push(child);
    return child;
  }

  private readonly destroy = (): void => {
    process.off('exit', this.destroy);
    this.signalAll('SIGKILL');
    // On exit nothing can be awaited, and a process that was just killed may still add a file.
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 5 });
  };
}

/** Fails if a process stopped by itself meanwhile, shows the logs after any failure, and removes everything. */
export async function inSandbox<Result>(
  dir: string,
  use: (sandbox: Sandbox) => Promise<Result>,
): Promise<Result> {
  const sandbox = new Sandbox(dir);
  try {
    const result = await use(sandbox);
    sandbox.refuseCasualties();
    return result;
  } catch (error) {
    console.error(sandbox.logs());
    throw error;
  } finally {
    await sandbox.close();
  }
}
