import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import { Command, InvalidArgumentError, Option } from 'commander';
import { positive } from './flags.ts';
import { runCampaign, serveSeeds, type Campaign } from './runs/pool.ts';
import { runSeed, type SeedOptions, type SeedResult } from './runs/seed.ts';
import { Tally } from './runs/tally.ts';

interface Flags extends Omit<SeedOptions, 'trace'> {
  readonly seeds: number;
  readonly from: number;
  readonly jobs: number;
  readonly maxFailures: number;
  readonly trace?: true;
}

const PROGRESS_MS = 10_000;

function clusterSize(text: string): number {
  if (!/^[3579]$/.test(text)) throw new InvalidArgumentError('Give 3, 5, 7 or 9.');
  return Number(text);
}

function parseFlags(): Flags {
  return new Command('sim')
    .description('Runs the shipped code under random faults and lies, one run for each seed.')
    .option('--seeds <count>', 'how many seeds', positive, 1000)
    .option('--from <seed>', 'the first seed', positive, 1)
    .addOption(new Option('--mode <mode>', 'only this mode').choices(['crash', 'byzantine']))
    .addOption(new Option('--machine <machine>', 'only this machine').choices(['chain', 'log']))
    .addOption(new Option('--members <members>', 'only such members').choices(['fixed', 'changing']))
    .option('--replicas <n>', 'only this size of cluster', clusterSize)
    .addOption(new Option('--signatures <scheme>', 'stand-in by default').choices(['stand-in', 'ed25519']))
    .option('--jobs <count>', 'how many threads', positive, availableParallelism())
    .option('--max-failures <count>', 'stop after this many', positive, 10)
    .option('--trace', 'print all that happens in the first seed, and run no other')
    .parse()
    .opts<Flags>();
}

function printFailure(
  { seed, machine, mode, replicas, failure }: SeedResult,
  options: Campaign['options'],
): void {
  const given = Object.entries(options).map(([name, value]) => ` --${name} ${value}`);
  console.log(`Seed ${seed} (${machine}, ${mode}, n = ${replicas}) failed. ${failure ?? ''}`);
  console.log(`  Replay: npx -y pnpm@10 sim --from ${seed}${given.join('')} --trace`);
}

function printTally(tally: Tally, seconds: number): void {
  const { seeds, failures, unreached, medianOperations, medianReadsRoundLog, medianViewChanges } = tally;
  console.log('\nSeeds that reached each rare path:');
  for (const [name, count] of [...tally.paths, ...[...tally.kinds].sort()])
    console.log(`${String(count).padStart(9)}  ${name}`);
  console.log(`\nNever reached: ${unreached.join('; ') || 'none'}.`);
  console.log(
    `Medians: ${medianOperations} operations committed, ${medianReadsRoundLog} of them reads round the log, ${medianViewChanges} view changes.`,
  );
  const { user, system } = process.cpuUsage();
  const cost = `${seconds.toFixed(0)} s, ${((user + system) / 1000 / seeds).toFixed(1)} ms of CPU each`;
  console.log(
    `${seeds} seeds in ${cost}: ${failures.length > 0 ? `${failures.length} FAILED` : 'all passed'}.`,
  );
}

async function main(): Promise<boolean> {
  const { seeds, from, jobs, maxFailures, trace, ...options } = parseFlags();
  if (trace) {
    const { failure } = runSeed(from, { ...options, trace: (line) => console.log(line) });
    console.log(failure === undefined ? `Seed ${from} passed.` : `Seed ${from} failed. ${failure}`);
    return failure === undefined;
  }
  const tally = new Tally();
  const seconds = (): number => performance.now() / 1000;
  const progress = setInterval(
    () =>
      console.error(
        `${tally.seeds} of ${seeds} seeds, ${tally.failures.length} failed, ${seconds().toFixed(0)} s`,
      ),
    PROGRESS_MS,
  );
  await runCampaign(new URL(import.meta.url), { from, seeds, jobs, options }, (result) => {
    tally.add(result);
    if (result.failure !== undefined) printFailure(result, options);
    return tally.failures.length < maxFailures;
  });
  clearInterval(progress);
  printTally(tally, seconds());
  return tally.failures.length === 0;
}

if (!isMainThread) serveSeeds();
else if (!(await main())) process.exitCode = 1;
