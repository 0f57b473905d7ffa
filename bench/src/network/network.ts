import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { freePortRange } from '../port-range.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Setup } from '../system.ts';
import type { RelayPlan, Route, Traffic } from './relay.ts';
import { DEFAULT_UPLINK, roundTripMs, siteOf, WIDE_AREA_DELTA_MS } from './topology.ts';

const RELAY_PROGRAM = fileURLToPath(new URL('relay.ts', import.meta.url));

/** The names of the relay's process, and of all the clients together. */
export const RELAY = 'relay';
export const CLIENTS = 'clients';

interface ClusterFile {
  readonly replicas: readonly { readonly address: string }[];
}

const loopback = (port: number): string => `127.0.0.1:${port}`;

/**
 * The links among replicas `r0`, `r1` and so on and their clients, for any protocol. Each process gets its own copy
 * of the cluster file, in which the others' addresses lead through the relay.
 */
export class Network {
  readonly replicas: readonly string[];
  /** Where each replica listens. */
  readonly addresses: readonly string[];
  private readonly setup: Setup;
  private readonly plan: RelayPlan;

  private constructor(setup: Setup, count: number, basePort: number) {
    this.setup = setup;
    this.replicas = Array.from({ length: count }, (_, at) => `r${at}`);
    this.addresses = this.replicas.map((_, at) => loopback(basePort + at));
    const ends = this.replicas.map((name, at) => ({ name, site: siteOf(at, setup.t) }));
    const routes: Route[] = [];
    for (const dialer of [...ends, { name: CLIENTS, site: ends[0]!.site }]) {
      for (const [at, listener] of ends.entries()) {
        const delayMs = setup.topology === 'wide-area' ? roundTripMs(dialer.site, listener.site) / 2 : 0;
        if (delayMs === 0 && (setup.topology !== 'relayed' || dialer === listener)) continue;
        const port = basePort + count + 1 + routes.length;
        routes.push({ port, toPort: basePort + at, dialer, listener, delayMs });
      }
    }
    this.plan = { routes, uplink: setup.uplink ?? DEFAULT_UPLINK, trafficPort: basePort + count };
  }

  static async create(sandbox: Sandbox, setup: Setup, replicas: number): Promise<Network> {
    const isDirect = setup.topology === 'loopback';
    const network = new Network(
      setup,
      replicas,
      await freePortRange(isDirect ? replicas : 1 + replicas * (replicas + 1)),
    );
    if (isDirect) return network;
    const args = ['--import', 'tsx', RELAY_PROGRAM, JSON.stringify(network.plan)];
    await sandbox.serve(RELAY, process.execPath, args, 'ready');
    return network;
  }

  /** The cluster file of a replica, or of `CLIENTS`. */
  seenBy<File extends ClusterFile>(name: string, cluster: File): File {
    const replicas = cluster.replicas.map((replica, at) => {
      const route = this.plan.routes.find(
        ({ dialer, listener }) => dialer.name === name && listener.name === this.replicas[at],
      );
      return { ...replica, address: route ? loopback(route.port) : this.addresses[at]! };
    });
    return {
      ...cluster,
      replicas,
      ...(this.setup.topology === 'wide-area' && { deltaMs: WIDE_AREA_DELTA_MS }),
    };
  }

  /** All that has been sent so far. Only the relayed topology sees every link. */
  async traffic(): Promise<Traffic | undefined> {
    if (this.setup.topology !== 'relayed') return undefined;
    return (await json(connect(this.plan.trafficPort, '127.0.0.1'))) as Traffic;
  }
}
