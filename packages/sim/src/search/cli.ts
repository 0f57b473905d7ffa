import { Command, InvalidArgumentError, Option } from 'commander';
import { ruleNamed } from '../../mutations/rules.ts';
import { KINDS, type Bound } from './choice-tree.ts';
import { loadWithout } from './patched.ts';
import * as shipped from './search.ts';

const DEFAULT_BOUNDS = ['3,0,0', '1,1,0', '1,0,1'];
const PROGRESS_INTERVAL_MS = 5000;

interface Flags {
  readonly bounds: readonly Bound[];
  readonly twin?: string;
  readonly without?: string;
  readonly replay?: string;
}

function parseBound(text: string): Bound {
  if (!/^\d+,\d+,\d+$/.test(text))
    throw new InvalidArgumentError('Give three whole numbers: rewirings, faults and delays, as in 1,1,0.');
  const [rewirings, faults, delays] = text.split(',').map(Number) as [number, number, number];
  return { rewirings, faults, delays };
}

function progressPrinter(): NonNullable<shipped.SearchOptions['onProgress']> {
  let printedAt = performance.now();
  return (schedules, twin) => {
    if (performance.now() - printedAt < PROGRESS_INTERVAL_MS) return;
    printedAt = performance.now();
    console.error(`${schedules} schedules so far, now with r${twin} as the twin`);
  };
}

function printFinding({ departures, violation }: shipped.Finding): void {
  console.log(violation ? `\nViolation of ${violation.message}` : '\nNo violation.');
  for (const departure of departures) console.log(`  ${departure}`);
  if (violation) process.exitCode = 1;
}

function runSearch({ search }: typeof shipped, { bounds, twin, without }: Flags): void {
  const twins = twin === undefined ? [0, 1, 2] : [Number(twin.slice(1))];
  console.log(
    `Searching ${without ? `without ${without}` : 'the shipped code'}: every schedule with at most`,
  );
  for (const bound of bounds) console.log(`  ${KINDS.map((kind) => `${kind} ${bound[kind]}`).join(', ')}`);
  const { schedules, reached, failure } = search({ twins, bounds, onProgress: progressPrinter() });
  const { user, system } = process.cpuUsage();
  console.log(
    `\n${String(schedules).padStart(8)}  schedules, in ${Math.round((user + system) / 1e6)} s of CPU time`,
  );
  for (const [milestone, count] of reached) console.log(`${String(count).padStart(8)}  ${milestone}`);
  if (!failure) {
    console.log('\nNo violation within these bounds.');
    return;
  }
  printFinding(failure);
  const patch = without ? ` --without ${without}` : '';
  console.log(`Replay it with: npx -y pnpm@10 sim:search${patch} --replay ${failure.schedule}`);
}

const defaultBounds = DEFAULT_BOUNDS.map(parseBound);
const program = new Command('sim:search')
  .description('Runs every schedule of three replicas and one twin within bounds. See docs/search.md.')
  .addOption(
    new Option('--bounds <rewirings,faults,delays...>', 'run each schedule that fits one of these')
      .argParser((text, earlier: Bound[]) => [
        ...(earlier === defaultBounds ? [] : earlier),
        parseBound(text),
      ])
      .default(defaultBounds, DEFAULT_BOUNDS.join(' ')),
  )
  .addOption(new Option('--twin <replica>', 'try only this replica as the twin').choices(['r0', 'r1', 'r2']))
  .option('--without <rule>', 'search a copy of the library that lacks this safety rule')
  .addOption(
    new Option('--replay <schedule>', 'run one schedule and print its trace').conflicts(['bounds', 'twin']),
  )
  .parse();

try {
  const flags = program.opts<Flags>();
  const code = flags.without === undefined ? shipped : await loadWithout(ruleNamed(flags.without));
  if (flags.replay === undefined) runSearch(code, flags);
  else printFinding(code.replay(flags.replay, console.log));
} catch (error) {
  program.error(`error: ${(error as Error).message}`, { exitCode: 2 });
}
