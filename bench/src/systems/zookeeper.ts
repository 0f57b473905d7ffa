import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import library from 'node-zookeeper-client';
import type { Stat } from 'node-zookeeper-client';
import { deadline } from '../deadline.ts';
import { freePortRange } from '../port-range.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Setup, System, Target } from '../system.ts';
import { untilReady } from '../until-ready.ts';
import { batching, ONLY_LOOPBACK, serverNames } from './peers.ts';

const JARS = ['/usr/share/java/zookeeper.jar', '/usr/share/java/slf4j-simple.jar'];
const JAVA_ARGS = ['-cp', JARS.join(':')];
const CONNECT_MS = 30_000;

/** The collector that favours throughput, and no checksum of the tree after each write. */
const TUNING = ['-XX:+UseParallelGC', '-Dzookeeper.digest.enabled=false'];
const CONNECTIONS = 4;

/** Transactions triple its throughput. A request, with its headers, must stay under 1 MiB. */
const TRANSACTION = { writes: 128, bytes: 900_000 };

/** A lone write can stall until the leader gets another request, which would else be a ping some 10 s later. */
const NUDGE_MS = 100;

/** Returns the port on which each server takes clients. */
async function startServers(sandbox: Sandbox, names: readonly string[]): Promise<number[]> {
  const ids = names.map((_, at) => at + 1);
  const basePort = await freePortRange(3 * ids.length);
  const portOf = (id: number): number => basePort + 3 * (id - 1);
  await Promise.all(
    ids.map((id) => {
      const directory = join(sandbox.directory, names[id - 1]!);
      const file = join(directory, 'zoo.cfg');
      const config = [
        `dataDir=${directory}`,
        `clientPort=${portOf(id)}`,
        'clientPortAddress=127.0.0.1',
        'admin.enableServer=false',
        'maxClientCnxns=0',
        'tickTime=2000',
        'initLimit=10',
        'syncLimit=5',
        ...ids.map((other) => `server.${other}=127.0.0.1:${portOf(other) + 1}:${portOf(other) + 2}`),
      ];
      mkdirSync(directory);
      writeFileSync(join(directory, 'myid'), String(id));
      writeFileSync(file, config.join('\n'));
      const args = [...TUNING, ...JAVA_ARGS, 'org.apache.zookeeper.server.quorum.QuorumPeerMain', file];
      return sandbox.serve(names[id - 1]!, 'java', args, 'binding to port');
    }),
  );
  return ids.map(portOf);
}

/** Fails unless all serve, since fewer would do less work per write. */
async function leaderAmong(ports: readonly number[]): Promise<number> {
  const modes = await Promise.all(
    ports.map(async (port) => {
      const socket = connect(port, '127.0.0.1');
      socket.write('srvr');
      return /^Mode: (\w+)/m.exec(await text(socket))?.[1];
    }),
  );
  if (modes.includes(undefined) || !modes.includes('leader')) throw new Error('Not every server serves.');
  return ports[modes.indexOf('leader')]!;
}

/** A connection, and the node that it writes to. */
interface Session {
  readonly write: Target['write'];
  stat(): Promise<Stat>;
  close(): void;
}

async function openSession(port: number, path: string): Promise<Session> {
  const client = library.createClient(`127.0.0.1:${port}`);
  client.connect();
  await deadline(once(client, 'connected'), CONNECT_MS, 'No session opened');
  await promisify<string, string>(client.create.bind(client))(path);
  const setData = promisify<string, Buffer, Stat>(client.setData.bind(client));
  const exists = promisify<string, Stat>(client.exists.bind(client));
  const write = batching(TRANSACTION, (values) => {
    if (values.length === 1) return setData(path, values[0]!);
    const transaction = client.transaction();
    for (const value of values) transaction.setData(path, value);
    return promisify(transaction.commit.bind(transaction))();
  });
  return { write, stat: () => exists(path), close: () => client.close() };
}

async function start(sandbox: Sandbox, { t, clients }: Setup): Promise<Target> {
  const names = serverNames('z', t);
  const ports = await startServers(sandbox, names);
  const leader = await untilReady('The ensemble', () => leaderAmong(ports));
  const sessions = await Promise.all(
    Array.from({ length: Math.max(clients, CONNECTIONS) }, (_, at) => openSession(leader, `/n${at}`)),
  );
  const nudges = setInterval(
    () =>
      void sessions
        .at(-1)!
        .stat()
        .catch(() => undefined),
    NUDGE_MS,
  );
  return {
    write: (payload, writer) => sessions[writer % sessions.length]!.write(payload, writer),
    async applied() {
      if ((await leaderAmong(ports)) !== leader) throw new Error('The leader changed during the run.');
      const stats = await Promise.all(sessions.map((session) => session.stat()));
      // A node's version counts the writes to it.
      return { operations: stats.reduce((sum, { version }) => sum + version, 0) };
    },
    close() {
      clearInterval(nudges);
      for (const session of sessions) session.close();
    },
    primary: names[ports.indexOf(leader)],
  };
}

export const zookeeper: System = {
  name: 'zookeeper',
  peer: true,
  fillsPageCache: true,
  mustKeepRunning: true,
  concurrencies: [1, 1024, 4096],
  warmUpSeconds: 12,
  maxSize: 1_000_000,
  describe({ t, clients, topology }) {
    if (topology !== 'loopback') return ONLY_LOOPBACK;
    if (!JARS.every((jar) => existsSync(jar))) {
      return { missing: 'ZooKeeper is not installed. Run `sudo apt-get install zookeeper`.' };
    }
    const args = [...JAVA_ARGS, 'org.apache.zookeeper.version.VersionInfoMain'];
    const version = /\d[\d.]*/.exec(spawnSync('java', args, { encoding: 'utf8' }).stdout)?.[0];
    return {
      description: `${version} on ${2 * t + 1} servers, driven at its leader over ${Math.max(clients, CONNECTIONS)} connections, in transactions of up to ${TRANSACTION.writes} writes; synced before the reply.`,
    };
  },
  start,
};
