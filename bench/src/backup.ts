// Times backup, verify and restore as commands, beside a plain synced copy of the backup: `bench:backup <log|kv> <MB>`.
import { randomFillSync } from 'node:crypto';
import { copyFile, open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { connect } from 'xpaxos';
import { LocalCluster } from '../../packages/examples/src/harness/local-cluster.ts';
import { CLI } from '../../packages/examples/src/harness/processes.ts';

const VALUE_BYTES = 1000;
const CALLS_AT_ONCE = 1024;
const REPEATS = 3;
const PRINT_PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

const [machine = 'log', megabytes = '100'] = process.argv.slice(2);
await using cluster = new LocalCluster(3);
const path = (name: string): string => join(cluster.directory, name);

async function fill(): Promise<void> {
  await using client = await connect(cluster.as('client'));
  const patient = { timeoutMs: 60_000 };
  let left = (Number(megabytes) * 1e6) / VALUE_BYTES;
  const caller = async (): Promise<void> => {
    while (left-- > 0) {
      // Equal values would make equal chunks, which are stored once.
      const value = randomFillSync(new Uint8Array(VALUE_BYTES));
      if (machine === 'log') await client.commands.append!(value, patient);
      else await client.commands.set!({ key: String(left), value }, patient);
    }
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, caller));
}

/** `run` gives its peak memory in KiB, if it has a process of its own. */
async function measure(name: string, run: (round: number) => Promise<number>): Promise<void> {
  const seconds: number[] = [];
  let peak = 0;
  for (let round = 0; round < REPEATS; round++) {
    const began = performance.now();
    peak = Math.max(peak, await run(round));
    seconds.push((performance.now() - began) / 1000);
  }
  const times = seconds.sort((a, b) => a - b).map((each) => each.toFixed(2));
  console.log(`${name}: ${times.join(', ')} s${peak > 0 ? `, at most ${Math.round(peak / 1024)} MiB` : ''}`);
}

async function xpaxos(...args: string[]): Promise<number> {
  const { code, stderr } = await cluster.node('--import', PRINT_PEAK, CLI, ...args).exited;
  if (code !== 0) throw new Error(stderr);
  return Number(/^peak (\d+)/m.exec(stderr)![1]);
}

await cluster.init();
await cluster.start(cluster.ids, machine);
await fill();
const admin = ['--cluster', cluster.file, '--key', cluster.as('admin').key];
await measure('backup', (round) => xpaxos('backup', path(`backup-${round}`), ...admin));
await cluster.kill(cluster.ids);
const backup = path('backup-0');
console.log(`The backup has ${Math.round((await stat(backup)).size / 1e6)} MB.`);
await measure('verify', () => xpaxos('verify', backup, '--machine', machine));
await measure('restore', (round) => xpaxos('restore', backup, path(`new-${round}`), '--machine', machine));
await measure('plain copy', async (round) => {
  await copyFile(backup, path(`copy-${round}`));
  await using copy = await open(path(`copy-${round}`));
  await copy.sync();
  return 0;
});
