import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Library from 'xpaxos';
import { freePortRange } from './sandbox.ts';
import type { Sandbox, Server } from './sandbox.ts';

// What is measured is the build that users install, not the sources.
const LIBRARY = new URL('../../dist/index.js', import.meta.url);
export const CLI = fileURLToPath(new URL('cli.js', LIBRARY));
export const REPLICAS = ['r0', 'r1', 'r2'];

function library(): Promise<typeof Library> {
  return import(LIBRARY.href) as Promise<typeof Library>;
}

/** The files of an xpaxos cluster in a sandbox, and the ways to run it. */
export class Deployment {
  private readonly sandbox: Sandbox;

  private constructor(sandbox: Sandbox) {
    this.sandbox = sandbox;
  }

  static async create(sandbox: Sandbox): Promise<Deployment> {
    const deployment = new Deployment(sandbox);
    const basePort = await freePortRange(REPLICAS.length);
    const layout = ['--replicas', String(REPLICAS.length), '--base-port', String(basePort)];
    await sandbox.run('xpaxos init', process.execPath, [CLI, 'init', deployment.path('.'), ...layout]);
    return deployment;
  }

  /** A replica's data directory is named by its id. */
  path(...names: string[]): string {
    return join(this.sandbox.directory, 'cluster', ...names);
  }

  serve(id: string, machine: string): Promise<Server> {
    const member = ['--cluster', this.path('cluster.json'), '--key', this.path(`${id}.key`)];
    const args = [CLI, 'serve', ...member, '--data', this.path(id), '--machine', machine];
    return this.sandbox.serve(id, process.execPath, args, 'is serving');
  }

  async connect<Machine extends Library.AnyMachine>(): Promise<Library.Client<Machine>> {
    return (await library()).connect<Machine>(this.as('client'));
  }

  async connectLog<Value>(): Promise<Library.Log<Value>> {
    return (await library()).connectLog<Value>(this.as('client'));
  }

  /** These two make this process the replica. */
  async openReplica(id: string, machine: Library.AnyMachine): Promise<Library.Client> {
    return (await library()).openReplica({ ...this.as(id), data: this.path(id), machine });
  }

  async openLog<Value>(id: string): Promise<Library.Log<Value>> {
    return (await library()).openLog<Value>({ ...this.as(id), data: this.path(id) });
  }

  private as(id: string): { cluster: string; key: string } {
    return { cluster: this.path('cluster.json'), key: this.path(`${id}.key`) };
  }
}
