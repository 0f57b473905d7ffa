import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type * as Library from 'xpaxos';
import { CLI, Deployment, REPLICAS } from '../deployment.ts';
import type { Sandbox } from '../sandbox.ts';
import type { System, Target, Totals } from '../system.ts';

const MACHINE = fileURLToPath(new URL('byte-counter.js', import.meta.url));

type ByteCounter = Library.Machine<
  Totals,
  { write: (state: Totals, payload: Uint8Array) => number },
  { totals: (state: Totals) => Totals }
>;

async function start(sandbox: Sandbox): Promise<Target> {
  const deployment = await Deployment.create(sandbox);
  await Promise.all(REPLICAS.map((id) => deployment.serve(id, MACHINE)));
  const client = await deployment.connect<ByteCounter>();
  await client.ready({ timeoutMs: 30_000 });
  return {
    write: (payload) => client.commands.write(payload),
    applied: () => client.queries.totals(),
    close: () => client.close(),
  };
}

export const xpaxos: System = {
  name: 'xpaxos',
  concurrencies: [1, 128, 512, 2048, 4096],
  describe: () =>
    existsSync(CLI)
      ? { description: '3 replicas with default settings; signed, and synced on 2 disks before the reply.' }
      : { missing: 'dist/ is not built. Run `pnpm build`.' },
  start,
};
