import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Library from 'xpaxos';
import { CLIENTS, Network } from './network/network.ts';
import type { Sandbox, Server } from './sandbox.ts';
import { DEFAULT_SETUP } from './system.ts';
import type { Setup } from './system.ts';

// What is measured is the build that users install, not the sources.
const LIBRARY = new URL('../../dist/index.js', import.meta.url);
export const CLI = fileURLToPath(new URL('cli.js', LIBRARY));
export const REPLICAS = ['r0', 'r1', 'r2'];

export function library(): Promise<typeof Library> {
  return import(LIBRARY.href) as Promise<typeof Library>;
}

/** The files of an xpaxos cluster in a sandbox, and the ways to run it. */
export class Deployment {
  readonly network: Network;
  private readonly sandbox: Sandbox;

  private constructor(sandbox: Sandbox, network: Network) {
    this.sandbox = sandbox;
    this.network = network;
  }

  static async create(
    sandbox: Sandbox,
    setup: Setup = DEFAULT_SETUP,
    { tls = false } = {},
  ): Promise<Deployment> {
    const network = await Network.create(sandbox, setup, 2 * setup.t + 1);
    const deployment = new Deployment(sandbox, network);
    const layout = ['--hosts', network.addresses.join(), ...(tls ? ['--tls'] : [])];
    await sandbox.run('xpaxos init', process.execPath, [CLI, 'init', deployment.path('.'), ...layout]);
    return deployment;
  }

  /** A replica's data directory is named by its id. */
  path(...names: string[]): string {
    return join(this.sandbox.directory, 'cluster', ...names);
  }

  serve(id: string, machine: string): Promise<Server> {
    const { cluster, key } = this.as(id);
    const args = [
      CLI,
      'serve',
      '--cluster',
      cluster,
      '--key',
      key,
      '--data',
      this.path(id),
      '--machine',
      machine,
    ];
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

  /** The files of one member. Its cluster file has the addresses by which it reaches the others. */
  as(id: string): { cluster: string; key: string } {
    const cluster = this.path(`${id}.cluster.json`);
    const shared = JSON.parse(readFileSync(this.path('cluster.json'), 'utf8')) as Library.ClusterFile;
    writeFileSync(cluster, JSON.stringify(this.network.seenBy(id === 'client' ? CLIENTS : id, shared)));
    return { cluster, key: this.path(`${id}.key`) };
  }
}
