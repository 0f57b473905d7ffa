import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Etcd3 } from 'etcd3';
import { openClients } from '../clients.ts';
import { MAX_SIZE } from '../options.ts';
import { freePortRange } from '../port-range.ts';
import type { Sandbox, Server } from '../sandbox.ts';
import type { Setup, System, Target } from '../system.ts';
import { untilReady } from '../until-ready.ts';
import { batching, ONLY_LOOPBACK, serverNames } from './peers.ts';

const QUOTA_BYTES = 8 * 2 ** 30;

/** A transaction takes 128 operations by default, and may name a key only once. */
const KEYS = Array.from({ length: 128 }, (_, at) => Buffer.from(`k${at}`));

export interface EtcdCluster {
  readonly servers: readonly Server[];
  /** Where each takes clients. */
  readonly urls: readonly string[];
  readonly leader: number;
}

export async function startEtcd(sandbox: Sandbox, names: readonly string[]): Promise<EtcdCluster> {
  const basePort = await freePortRange(2 * names.length);
  const urls = names.map((_, at) => `http://127.0.0.1:${basePort + at}`);
  const peers = names.map((_, at) => `http://127.0.0.1:${basePort + names.length + at}`);
  const servers = await Promise.all(
    names.map((name, at) => {
      const flags = {
        name,
        'data-dir': join(sandbox.directory, name),
        'listen-client-urls': urls[at],
        'advertise-client-urls': urls[at],
        'listen-peer-urls': peers[at],
        'initial-advertise-peer-urls': peers[at],
        'initial-cluster': names.map((other, place) => `${other}=${peers[place]}`).join(','),
        'quota-backend-bytes': QUOTA_BYTES,
        'max-request-bytes': 2 * MAX_SIZE,
      };
      const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
      return sandbox.serve(name, 'etcd', args, 'ready to serve client requests');
    }),
  );
  return { servers, urls, leader: await untilReady('The cluster', () => leaderAmong(urls)) };
}

async function leads(client: Etcd3): Promise<boolean> {
  const { header, leader } = await client.maintenance.status();
  return header.member_id === leader;
}

export function connectTo(hosts: string): Etcd3 {
  // Without a pool of its own, each client would share one connection with the others.
  return new Etcd3({
    hosts,
    grpcOptions: { 'grpc.enable_http_proxy': 0, 'grpc.use_local_subchannel_pool': 1 },
  });
}

async function leaderAmong(urls: readonly string[]): Promise<number> {
  for (const [at, url] of urls.entries()) {
    const client = connectTo(url);
    const isLeader = await leads(client).catch(() => false);
    client.close();
    if (isLeader) return at;
  }
  throw new Error('No server leads.');
}

/** A write that is alone is a plain put. */
function writerOn({ kv }: Etcd3): Target['write'] {
  return batching({ writes: KEYS.length, bytes: MAX_SIZE }, (values) => {
    const puts = values.map((value, at) => ({ key: KEYS[at], value }));
    return puts.length === 1
      ? kv.put(puts[0]!)
      : kv.txn({ success: puts.map((put) => ({ request_put: put })) });
  });
}

async function openClient(url: string): Promise<Target> {
  const client = connectTo(url);
  await client.maintenance.status();
  return {
    write: writerOn(client),
    async applied() {
      if (!(await leads(client))) throw new Error('The leader changed during the run.');
      const range = { key: Buffer.from('k'), range_end: Buffer.from('l'), keys_only: true };
      const { kvs } = await client.kv.range(range);
      // A key's version counts the puts to it.
      return { operations: kvs.reduce((sum, { version }) => sum + Number(version), 0) };
    },
    close: () => client.close(),
  };
}

async function start(sandbox: Sandbox, { t, clients }: Setup): Promise<Target> {
  const names = serverNames('e', t);
  const { urls, leader } = await startEtcd(sandbox, names);
  return { ...(await openClients(clients, () => openClient(urls[leader]!))), primary: names[leader] };
}

export const etcd: System = {
  name: 'etcd',
  peer: true,
  fillsPageCache: true,
  concurrencies: [1, 1024, 2048],
  describe({ t, topology }) {
    if (topology !== 'loopback') return ONLY_LOOPBACK;
    const { status, stdout } = spawnSync('etcd', ['--version'], { encoding: 'utf8' });
    if (status !== 0) return { missing: 'etcd is not installed. Run `sudo apt-get install etcd-server`.' };
    return {
      description: `${/\d\S*/.exec(stdout)?.[0]} on ${2 * t + 1} servers, driven at its leader in transactions of up to ${KEYS.length} puts; synced before the reply.`,
    };
  },
  start,
};
