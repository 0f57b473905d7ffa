import { createHash, randomInt } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { bundle, ROOT } from '../../../scripts/bundle.ts';
import type { Finding, Tally } from './engine/reports.ts';
import { MEMORY_CAP_MIB, supervise } from './engine/supervisor.ts';

const SLOW_CPU_MS = 2000;
const FAILURES = join(ROOT, '.fuzz');

function parser(expected: string, fits: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (text.trim() === '' || !fits(Number(text))) throw new InvalidArgumentError(`Give ${expected}.`);
    return Number(text);
  };
}

function save(target: string, { kind, detail, input }: Finding): void {
  const digest = createHash('sha256').update(input).digest('hex').slice(0, 12);
  const path = join(FAILURES, `${target}-${kind}-${digest}`);
  const replay = `npx -y pnpm@10 fuzz ${target} --replay ${relative(ROOT, path)}.input`;
  const text = `${kind}: ${detail}\nReplay: ${replay}\n`;
  mkdirSync(FAILURES, { recursive: true });
  writeFileSync(`${path}.input`, input);
  writeFileSync(`${path}.txt`, text);
  console.log(text);
}

function summary({ tried, pastFirstCheck, outcomes, slowest, ...memory }: Tally, failures: number): string {
  const mib = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  return [
    `Inputs tried          ${tried}`,
    `Past the first check  ${((100 * pastFirstCheck) / Math.max(tried, 1)).toFixed(1)}%`,
    `Distinct outcomes     ${outcomes}`,
    `Slowest input         ${slowest.cpuMs.toFixed(1)} ms of CPU, ${slowest.bytes} bytes (${slowest.label})`,
    `Peak memory           ${mib(memory.peakRssBytes)} resident, under a cap of ${MEMORY_CAP_MIB} MiB`,
    `Most for one input    ${mib(memory.largestGrowthBytes)}`,
    `Failures              ${failures}`,
  ].join('\n');
}

const aboveZero = parser('a number above 0', (value) => value > 0 && value < Infinity);
const command = new Command('fuzz')
  .addArgument(new Argument('<target>').choices(['wire', 'handshake', 'log']))
  .option('--minutes <n>', 'how long to run', aboveZero, 10)
  .option('--seed <n>', 'by default a random one', parser('a whole number', Number.isSafeInteger))
  .option('--replay <file>', 'run one saved input')
  .parse();
if (process.platform !== 'linux') command.error('The memory cap and the hang detector need Linux.');

const target = command.args[0]!;
const options = command.opts<{ minutes: number; seed?: number; replay?: string }>();
const { minutes, seed = randomInt(2 ** 31) } = options;
const replay = options.replay === undefined ? undefined : resolve(options.replay);

// A file of its own, so that neither an edit nor another run can change it.
const program = join(ROOT, '.build', `fuzz-${process.pid}.js`);
await bundle({ entryPoints: ['packages/fuzz/src/child.ts'], outfile: program });
console.log(
  replay === undefined ? `Fuzzing ${target} for ${minutes} min, seed ${seed}` : `Replaying ${replay}`,
);
let failures = 0;
try {
  const tally = await supervise(
    program,
    { target, seed, minutes, replay, slowCpuMs: SLOW_CPU_MS },
    (finding) => {
      failures++;
      save(target, finding);
    },
  );
  console.log(summary(tally, failures));
} finally {
  rmSync(program);
}
process.exitCode = failures > 0 ? 1 : 0;
