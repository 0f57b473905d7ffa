// Drives a log with `--cluster`, across network namespaces that stand for separate hosts. Its arguments go to the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import type { ClusterFile } from 'xpaxos';
import { addressOf, Network } from '../../packages/chaos/src/hosts/network.ts';
import { ENVIRONMENT, findObstacle, UNSHARE } from '../../packages/chaos/src/launch/isolation.ts';
import { CLI, REPLICAS } from './deployment.ts';
import { runProgram } from './run-program.ts';
import { Sandbox } from './sandbox.ts';

const PORT = 7000;
const ISOLATED = 'XPAXOS_BENCH_ISOLATED';

const tsx = (name: string): string[] => [
  process.execPath,
  '--import',
  'tsx',
  fileURLToPath(new URL(name, import.meta.url)),
];

/** The kernel tells the program when this process ends. */
async function runToEnd(prefix: readonly string[], program: readonly string[]): Promise<void> {
  const [command, ...args] = [...prefix, 'setpriv', '--pdeathsig', 'TERM', ...program];
  const child = spawn(command!, args, { env: { ...ENVIRONMENT, [ISOLATED]: '1' }, stdio: 'inherit' });
  const [code] = (await once(child, 'exit')) as [number | null];
  process.exitCode = code ?? 1;
}

async function serveAndMeasure(args: readonly string[]): Promise<void> {
  const { hosts } = await Network.create();
  const sandbox = new Sandbox(tmpdir());
  const path = (name: string): string => join(sandbox.directory, name);
  const as = (id: string): string[] => ['--cluster', path('cluster.json'), '--key', path(`${id}.key`)];
  try {
    const addresses = REPLICAS.map((_, host) => `${addressOf(host)}:${PORT}`).join();
    await sandbox.run('xpaxos init', process.execPath, [
      CLI,
      'init',
      sandbox.directory,
      '--hosts',
      addresses,
    ]);
    for (const [host, id] of REPLICAS.entries()) {
      const serve = [process.execPath, CLI, 'serve', ...as(id), '--data', path(id), '--machine', 'log'];
      await sandbox.serve(id, 'nsenter', hosts[host]!.enter(...serve), 'is serving');
    }
    console.error(`A log is served over TLS at ${addresses}, each in its own network namespace.`);
    const { id } = JSON.parse(readFileSync(path('cluster.json'), 'utf8')) as ClusterFile;
    await runToEnd(
      [],
      [...tsx('main.ts'), ...as('client'), '--append-to', id, '--out', '.build/bench-namespaces', ...args],
    );
  } finally {
    await sandbox.close();
  }
}

async function main(args: string[]): Promise<void> {
  if (process.env[ISOLATED]) return serveAndMeasure(args);
  const obstacle = findObstacle();
  if (obstacle !== undefined)
    throw new Error(`This needs network namespaces, iproute2 and nftables (${obstacle}).`);
  await runToEnd(['unshare', ...UNSHARE], [...tsx('namespaces.ts'), ...args]);
}

const program = new Command('bench:namespaces').description(
  'Measures a log whose replicas each have a network namespace.',
);
await runProgram(
  program.argument('[options...]', 'options of the benchmark').allowUnknownOption().action(main),
);
