import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ClusterFile } from 'xpaxos';
import { until } from './conditions.ts';
import { freePorts } from './ports.ts';
import { CLI, startNode, type Exit, type NodeProcess } from './processes.ts';

/** A TypeScript file needs the loader that this process has. */
function argumentsFor(program: URL): string[] {
  return [...(program.pathname.endsWith('.ts') ? process.execArgv : []), fileURLToPath(program)];
}

/** Replica processes on loopback, run through the `xpaxos` command from a temporary directory. */
export class LocalCluster implements AsyncDisposable {
  readonly directory = mkdtempSync(join(tmpdir(), 'xpaxos-'));
  readonly file = join(this.directory, 'cluster.json');
  readonly ids: readonly string[];
  readonly #cli: string;
  readonly #replicas = new Map<string, NodeProcess>();
  readonly #children: NodeProcess[] = [];
  #disposed = false;

  constructor(replicas: number, cli: string = CLI) {
    this.#cli = cli;
    this.ids = Array.from({ length: replicas }, (_, index) => `r${index}`);
  }

  /** Writes the cluster file and the keys. */
  async init(...options: string[]): Promise<void> {
    const hosts = (await freePorts(this.ids.length)).map((port) => `127.0.0.1:${port}`);
    const init = this.node(this.#cli, 'init', this.directory, '--hosts', hosts.join(), ...options);
    const { code, stderr } = await init.exited;
    if (code !== 0) throw new Error(`xpaxos init failed:\n${stderr}`);
  }

  /** Changes the cluster file, for the processes that start after this. */
  configure(changes: Partial<ClusterFile>): void {
    writeFileSync(this.file, JSON.stringify({ ...JSON.parse(readFileSync(this.file, 'utf8')), ...changes }));
  }

  /** The `cluster` and `key` options for a replica, `client` or `admin`. */
  as(id: string): { cluster: string; key: string } {
    return { cluster: this.file, key: join(this.directory, `${id}.key`) };
  }

  data(id: string): string {
    return join(this.directory, id);
  }

  /** Starts a process that ends with the cluster at the latest. */
  node(...args: string[]): NodeProcess {
    return this.#start(args, 'empty');
  }

  script(file: URL, ...args: string[]): NodeProcess {
    return this.node(...argumentsFor(file), ...args);
  }

  /** Runs a subcommand of `xpaxos` with the key of `id`. */
  xpaxos(id: string, subcommand: string, ...args: string[]): Promise<Exit> {
    return this.#command(id, subcommand, args).exited;
  }

  /** Resolves once each of these replicas listens. */
  async start(ids: readonly string[], machine = 'counter', ...options: string[]): Promise<void> {
    await Promise.all(ids.map((id) => this.#serve(id, ['--machine', machine, ...options])));
  }

  /** The same for a program that embeds a replica. It gets the cluster file, the key file and the directory. */
  async embed(ids: readonly string[], program: URL): Promise<void> {
    const start = (id: string): NodeProcess =>
      this.#start([...argumentsFor(program), this.file, this.as(id).key, this.data(id)], 'open');
    await Promise.all(ids.map((id) => this.#listening(id, start(id))));
  }

  /** The latest process of a replica. */
  replica(id: string): NodeProcess {
    return this.#replicas.get(id)!;
  }

  async kill(ids: readonly string[]): Promise<void> {
    await Promise.all(ids.map((id) => this.replica(id).kill('SIGKILL')));
  }

  hasLostOneTo(signals: readonly (string | null)[]): boolean {
    return this.#children.some(({ signal }) => signals.includes(signal));
  }

  logs(): string {
    return [...this.#replicas].map(([id, { output }]) => `--- ${id}\n${output.stderr}`).join('\n');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#disposed = true;
    await Promise.all(this.#children.map((child) => child.kill('SIGKILL')));
    rmSync(this.directory, { recursive: true, force: true });
  }

  #start(...args: Parameters<typeof startNode>): NodeProcess {
    if (this.#disposed) throw new Error('The cluster is gone.');
    const child = startNode(...args);
    this.#children.push(child);
    return child;
  }

  #command(id: string, subcommand: string, args: readonly string[]): NodeProcess {
    const { cluster, key } = this.as(id);
    return this.node(this.#cli, subcommand, '--cluster', cluster, '--key', key, ...args);
  }

  #serve(id: string, options: readonly string[]): Promise<void> {
    return this.#listening(id, this.#command(id, 'serve', ['--data', this.data(id), ...options]));
  }

  async #listening(id: string, replica: NodeProcess): Promise<void> {
    this.#replicas.set(id, replica);
    await until(`${id} to listen`, () => {
      if (!replica.running) throw new Error(`${id} did not start:\n${replica.output.stderr}`);
      return replica.output.stderr.includes(`${id} is serving`);
    });
  }
}
