import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Library from 'xpaxos';
import { freePortRange } from '../sandbox.ts';
import type { Sandbox } from '../sandbox.ts';
import type { System, Target, Totals } from '../system.ts';

// What is measured is the build that users install, not the sources.
const LIBRARY = new URL('../../../dist/index.js', import.meta.url);
const CLI = fileURLToPath(new URL('cli.js', LIBRARY));
const MACHINE = fileURLToPath(new URL('byte-counter.js', import.meta.url));
const REPLICAS = ['r0', 'r1', 'r2'];

type ByteCounter = Library.Machine<
  Totals,
  { write: (state: Totals, payload: Uint8Array) => number },
  { totals: (state: Totals) => Totals }
>;

async function start(sandbox: Sandbox): Promise<Target> {
  const inside = (name: string): string => join(sandbox.directory, 'cluster', name);
  const cluster = inside('cluster.json');
  const basePort = await freePortRange(REPLICAS.length);
  const layout = ['--replicas', String(REPLICAS.length), '--base-port', String(basePort)];
  await sandbox.run('xpaxos init', process.execPath, [CLI, 'init', inside('.'), ...layout]);
  await Promise.all(
    REPLICAS.map((id) => {
      const files = ['--cluster', cluster, '--key', inside(`${id}.key`), '--data', inside(id)];
      return sandbox.serve(
        id,
        process.execPath,
        [CLI, 'serve', ...files, '--machine', MACHINE],
        'is serving',
      );
    }),
  );

  const { connect } = (await import(LIBRARY.href)) as typeof Library;
  const client = await connect<ByteCounter>({ cluster, key: inside('client.key') });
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
