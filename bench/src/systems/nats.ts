import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, StorageType } from 'nats';
import type { Msg, NatsConnection } from 'nats';
import { openClients } from '../clients.ts';
import { MAX_SIZE } from '../options.ts';
import { freePortRange } from '../port-range.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Setup, System, Target } from '../system.ts';
import { untilReady } from '../until-ready.ts';
import { ONLY_LOOPBACK, serverNames } from './peers.ts';

const STREAM = 'writes';
const MAX_COPIES = 5;

/** Debian installs it in /usr/sbin, which is only on root's PATH. */
function findServer(): { command: string; version: string } | undefined {
  for (const command of ['nats-server', '/usr/sbin/nats-server']) {
    const { status, stdout } = spawnSync(command, ['--version'], { encoding: 'utf8' });
    if (status === 0) return { command, version: stdout.trim().replace('nats-server: ', '') };
  }
  return undefined;
}

/** Returns the address on which each server takes clients. */
async function startServers(sandbox: Sandbox, command: string, names: readonly string[]): Promise<string[]> {
  const basePort = await freePortRange(2 * names.length);
  const addresses = names.map((_, at) => `127.0.0.1:${basePort + at}`);
  const routes = names.map((_, at) => `127.0.0.1:${basePort + names.length + at}`);
  await Promise.all(
    names.map((name, at) => {
      const file = join(sandbox.directory, `${name}.conf`);
      const others = routes.filter((_, other) => other !== at).map((route) => `nats://${route}`);
      const config = {
        server_name: name,
        listen: addresses[at],
        max_payload: MAX_SIZE,
        jetstream: { store_dir: join(sandbox.directory, name) },
        cluster: { name: 'bench', listen: routes[at], routes: others },
      };
      writeFileSync(file, JSON.stringify(config, null, 2));
      return sandbox.serve(name, command, ['--config', file], 'Server is ready');
    }),
  );
  return addresses;
}

function connectTo(address: string | undefined): Promise<NatsConnection> {
  return connect({ servers: [address!], reconnect: false, ignoreClusterUpdates: true });
}

/** Creating the stream fails until the servers have held their election. Returns the stream's leader. */
async function createStream(connection: NatsConnection, copies: number): Promise<string> {
  const { streams } = await connection.jetstreamManager({ checkAPI: false, timeout: 1000 });
  return untilReady('The stream', async () => {
    await streams.add({ name: STREAM, storage: StorageType.File, num_replicas: copies });
    const { leader, replicas = [] } = (await streams.info(STREAM)).cluster ?? {};
    if (leader && replicas.filter(({ current }) => current).length === copies - 1) return leader;
    throw new Error('Its replicas did not catch up.');
  });
}

function positionIn(ack: Msg): number | Error {
  if (ack.data.length === 0) return new Error('No server took the write.');
  const { seq, error } = ack.json<{ seq: number; error?: { description: string } }>();
  return error ? new Error(error.description) : seq;
}

/** Plain publishes, with one subscription for all the acks, cost the client less than `js.publish`. */
function writerOn(connection: NatsConnection, ackPrefix: string): Target['write'] {
  const waiting = new Map<number, { resolve(position: number): void; reject(error: Error): void }>();
  let nextId = 0;
  connection.subscribe(`${ackPrefix}*`, {
    callback(error, ack) {
      if (error) throw error;
      const id = Number(ack.subject.slice(ackPrefix.length));
      const position = positionIn(ack);
      if (typeof position === 'number') waiting.get(id)?.resolve(position);
      else waiting.get(id)?.reject(position);
      waiting.delete(id);
    },
  });
  return (payload) =>
    new Promise((resolve, reject) => {
      const id = nextId++;
      waiting.set(id, { resolve, reject });
      connection.publish(STREAM, payload, { reply: `${ackPrefix}${id}` });
    });
}

async function openClient(address: string | undefined, leader: string, index: number): Promise<Target> {
  const connection = await connectTo(address);
  const { streams } = await connection.jetstreamManager();
  return {
    write: writerOn(connection, `ack.${index}.`),
    async applied() {
      const { state, cluster } = await streams.info(STREAM);
      // Through another server every write would take one more hop, and the comparison would flatter us.
      if (cluster?.leader !== leader) throw new Error('The stream changed its leader during the run.');
      return { operations: state.messages };
    },
    close: () => connection.close(),
  };
}

async function start(sandbox: Sandbox, { t, clients }: Setup): Promise<Target> {
  const names = serverNames('n', t);
  const addresses = await startServers(sandbox, findServer()!.command, names);
  const first = await connectTo(addresses[0]);
  const primary = await createStream(first, names.length).finally(() => first.close());
  const address = addresses[names.indexOf(primary)];
  return { ...(await openClients(clients, (index) => openClient(address, primary, index))), primary };
}

export const nats: System = {
  name: 'nats',
  peer: true,
  fillsPageCache: true,
  mustKeepRunning: true,
  concurrencies: [1, 256, 1024],
  describe({ t, topology }) {
    if (topology !== 'loopback') return ONLY_LOOPBACK;
    if (2 * t + 1 > MAX_COPIES) return { missing: `a stream has at most ${MAX_COPIES} replicas.` };
    const server = findServer();
    if (!server) return { missing: 'nats-server is not installed. Run `sudo apt-get install nats-server`.' };
    return {
      description: `JetStream ${server.version}, a file stream on ${2 * t + 1} servers, driven at its leader; not synced before the reply.`,
    };
  },
  start,
};
