import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type * as Library from 'xpaxos';
import { CLI, Deployment, REPLICAS } from '../deployment.ts';
import type { Sandbox } from '../sandbox.ts';
import type { System, Target, Totals } from '../system.ts';

const MACHINE = fileURLToPath(new URL('byte-counter.js', import.meta.url));
const PATIENT = { timeoutMs: 30_000 };

type ByteCounter = Library.Machine<
  Totals,
  { write: (state: Totals, payload: Uint8Array) => number },
  { totals: (state: Totals) => Totals }
>;

async function deploy(sandbox: Sandbox, machine: string): Promise<Deployment> {
  const deployment = await Deployment.create(sandbox);
  await Promise.all(REPLICAS.map((id) => deployment.serve(id, machine)));
  return deployment;
}

function describing(what: string): System['describe'] {
  const description = `${what}, on 3 replicas with default settings; signed, and synced on 2 disks before the reply.`;
  return () => (existsSync(CLI) ? { description } : { missing: 'dist/ is not built. Run `pnpm build`.' });
}

export const xpaxos: System = {
  name: 'xpaxos',
  concurrencies: [1, 128, 512, 2048, 4096],
  describe: describing('a machine that counts the bytes'),
  async start(sandbox): Promise<Target> {
    const client = await (await deploy(sandbox, MACHINE)).connect<ByteCounter>();
    await client.ready(PATIENT);
    return {
      write: (payload) => client.commands.write(payload),
      applied: () => client.queries.totals(),
      close: () => client.close(),
    };
  },
};

export const xpaxosLog: System = {
  name: 'xpaxos-log',
  concurrencies: [2048, 4096],
  describe: describing('a log that keeps every record'),
  async start(sandbox): Promise<Target> {
    const log = await (await deploy(sandbox, 'log')).connectLog<Uint8Array>();
    await log.ready(PATIENT);
    return {
      write: async (payload) => (await log.append(payload)).index,
      applied: async () => ({ operations: await log.lastIndex() }),
      close: () => log.close(),
    };
  },
};
