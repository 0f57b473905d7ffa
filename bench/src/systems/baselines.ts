import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { replicasFor, type BaselineName } from '@xpaxos/baselines';
import type * as Members from '@xpaxos/baselines/member';
import { bundle, ROOT } from '../../../scripts/bundle.ts';
import { openClients } from '../clients.ts';
import { CLIENTS, Network } from '../network/network.ts';
import type { System } from '../system.ts';
import { countingOn, xpaxos, type ByteCounter } from './xpaxos.ts';

const SERVER = fileURLToPath(new URL('baselines-server.js', import.meta.url));
const BUNDLE = join(ROOT, '.build', 'baselines.js');
const LIBRARY = pathToFileURL(BUNDLE).href;
/** A request has room for eight MACs. */
const MAX_BYZANTINE_T = 2;

let built: Promise<typeof Members> | undefined;

/** Bundled as dist/ is, since code that tsx loads runs slower. */
function library(): Promise<typeof Members> {
  return (built ??= bundle({ entryPoints: ['packages/baselines/src/member.ts'], outfile: BUNDLE }).then(
    () => import(LIBRARY) as Promise<typeof Members>,
  ));
}

function system(name: BaselineName, what: (t: number) => string): System {
  return {
    name,
    concurrencies: xpaxos.concurrencies,
    describe: ({ t }) =>
      name !== 'paxos' && t > MAX_BYZANTINE_T
        ? { missing: `its requests have room for the MACs of t = ${MAX_BYZANTINE_T} at most.` }
        : { description: `${what(t)} It runs on xpaxos's runtime, with the machine that counts the bytes.` },
    async start(sandbox, setup) {
      const { connect, newMembers } = await library();
      const network = await Network.create(sandbox, setup, replicasFor(name, setup.t));
      const memberOf = newMembers(name, network.addresses);
      const placed = (id: string, site: string): Members.Member => {
        const member = memberOf(id);
        return { ...member, cluster: network.seenBy(site, member.cluster) };
      };
      await Promise.all(
        network.replicas.map((id) => {
          const data = join(sandbox.directory, id);
          writeFileSync(`${data}.json`, JSON.stringify(placed(id, id)));
          return sandbox.serve(id, process.execPath, [SERVER, LIBRARY, `${data}.json`, data], 'is serving');
        }),
      );
      const clients = await openClients(setup.clients, async () =>
        countingOn(await connect<ByteCounter>(placed('client', CLIENTS))),
      );
      return { ...clients, network, primary: 'r0' };
    },
  };
}

export const paxos = system(
  'paxos',
  (t) =>
    `Multi-Paxos on ${2 * t + 1} replicas; no signatures or MACs, and synced on ${t + 1} disks before the reply.`,
);

export const pbft = system(
  'pbft',
  (t) =>
    `PBFT on ${3 * t + 1} replicas; three phases with MACs, and synced twice on ${2 * t + 1} disks before the reply.`,
);

export const zyzzyva = system(
  'zyzzyva',
  (t) =>
    `Only Zyzzyva's fault-free path, on ${3 * t + 1} replicas; one round with MACs, and synced on all disks before the reply.`,
);
