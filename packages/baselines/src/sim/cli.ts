import { Command, Option } from 'commander';
import { positive } from '@xpaxos/sim/kit';
import type { BaselineName } from '../stacks.ts';
import { runSeed } from './seed.ts';

const MAX_FAILURES = 10;

const { protocol, seeds, from, trace } = new Command('sim:baselines')
  .description('Runs a baseline under the faults that it claims to tolerate, one run for each seed.')
  .addOption(new Option('--protocol <name>').choices(['paxos', 'pbft', 'zyzzyva']).makeOptionMandatory())
  .option('--seeds <count>', 'how many seeds', positive, 1000)
  .option('--from <seed>', 'the first seed', positive, 1)
  .option('--trace', 'print the faults and answers of the first seed, and run no other')
  .parse()
  .opts<{ protocol: BaselineName; seeds: number; from: number; trace?: true }>();

const reached = new Map<string, number>();
const totals = { seeds: 0, failures: 0, operations: 0, viewChanges: 0 };
for (let seed = from; seed < from + (trace ? 1 : seeds) && totals.failures < MAX_FAILURES; seed++) {
  const { operations, viewChanges, paths, failure } = runSeed(protocol, seed, trace && console.log);
  totals.seeds++;
  totals.operations += operations;
  totals.viewChanges += viewChanges;
  for (const path of paths) reached.set(path, (reached.get(path) ?? 0) + 1);
  if (failure === undefined) continue;
  totals.failures++;
  console.log(`Seed ${seed} failed. ${failure}`);
}

for (const [path, count] of [...reached].sort()) console.log(`${String(count).padStart(9)}  ${path}`);
const verdict = totals.failures > 0 ? `${totals.failures} FAILED` : 'all passed';
console.log(
  `${totals.seeds} seeds, ${totals.operations} operations, ${totals.viewChanges} view changes: ${verdict}.`,
);
if (totals.failures > 0) process.exitCode = 1;
