import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type * as Library from 'xpaxos';
import { openClients } from '../clients.ts';
import { CLI, Deployment } from '../deployment.ts';
import type { System, Target, Totals } from '../system.ts';

export const BYTE_COUNTER = fileURLToPath(new URL('byte-counter.js', import.meta.url));
const PATIENT = { timeoutMs: 30_000 };

export type ByteCounter = Library.Machine<
  Totals,
  { write: (state: Totals, payload: Uint8Array) => number },
  { totals: (state: Totals) => Totals }
>;

interface Variant {
  readonly machine: string;
  readonly tls?: boolean;
  /** The load's own process is the primary. */
  readonly isEmbedded?: boolean;
  readonly open: (deployment: Deployment) => Promise<Target>;
}

/** A handle that never became ready would go on dialing. */
async function whenReady(handle: Library.Handle, calls: Omit<Target, 'close'>): Promise<Target> {
  await handle.ready(PATIENT).catch(async (error: unknown) => {
    await handle.close();
    throw error;
  });
  return { ...calls, close: () => handle.close() };
}

export function countingOn(client: Library.Client<ByteCounter>): Promise<Target> {
  return whenReady(client, {
    write: (payload) => client.commands.write(payload),
    applied: () => client.queries.totals(),
  });
}

export function appendingTo(log: Library.Log<Uint8Array>): Promise<Target> {
  return whenReady(log, {
    write: async (payload) => (await log.append(payload)).index,
    applied: async () => ({ operations: await log.lastIndex() }),
  });
}

function variant(name: string, what: string, { machine, tls, isEmbedded, open }: Variant): System {
  return {
    name,
    mustKeepRunning: isEmbedded,
    concurrencies: machine === 'log' ? [1, 1024, 4096] : [1, 4096],
    describe({ t, clients }) {
      if (!existsSync(CLI)) return { missing: 'dist/ is not built. Run `pnpm build`.' };
      if (isEmbedded && clients > 1) return { missing: 'its only client is the primary itself.' };
      return {
        description: `${what}, on ${2 * t + 1} replicas; signed, and synced on ${t + 1} disks before the reply.`,
      };
    },
    async start(sandbox, setup) {
      const deployment = await Deployment.create(sandbox, setup, { tls });
      const { network } = deployment;
      const served = network.replicas.slice(isEmbedded ? 1 : 0);
      await Promise.all(served.map((id) => deployment.serve(id, machine)));
      const clients = await openClients(setup.clients, () => open(deployment));
      return { ...clients, network, primary: isEmbedded ? undefined : 'r0' };
    },
  };
}

const LOG: Variant = {
  machine: 'log',
  open: async (deployment) => appendingTo(await deployment.connectLog()),
};

export const xpaxosLog = variant('xpaxos-log', 'the log, which keeps every record', LOG);

export const xpaxosTls = variant('xpaxos-tls', 'the log with TLS on every link', { ...LOG, tls: true });

export const xpaxosEmbedded = variant(
  'xpaxos-embedded',
  "the log, appended to inside the primary's process",
  {
    machine: 'log',
    isEmbedded: true,
    open: async (deployment) => appendingTo(await deployment.openLog('r0')),
  },
);

export const xpaxos = variant('xpaxos', 'a machine that only counts the bytes', {
  machine: BYTE_COUNTER,
  open: async (deployment) => countingOn(await deployment.connect<ByteCounter>()),
});
