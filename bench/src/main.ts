import { mkdirSync } from 'node:fs';
import { plan } from './experiments/plan.ts';
import { describeHardware } from './hardware.ts';
import { createProgram } from './options.ts';
import type { Options } from './options.ts';
import { earlierResults, writeReport } from './report/files.ts';
import { withPart } from './report/results.ts';
import type { Outcome, Results } from './report/results.ts';
import { formatText } from './report/text.ts';
import { runProgram } from './run-program.ts';
import { SYSTEMS } from './systems/all.ts';

/** These change no figure, or name a path or a key. */
const UNPUBLISHED = ['out', 'dir', 'add', 'json', 'key', 'cluster', 'appendTo'];

const program = createProgram(SYSTEMS.map(({ name }) => name));

function commandLine(): string {
  const given = program.options.flatMap((option) => {
    const name = option.attributeName();
    if (program.getOptionValueSource(name) !== 'cli' || UNPUBLISHED.includes(name)) return [];
    return option.isBoolean() ? option.long : [option.long, String(program.getOptionValue(name))];
  });
  const cluster = program.getOptionValue('cluster') === undefined ? [] : ['--cluster … --key …'];
  return ['npx -y pnpm@10 bench', ...cluster, ...given].join(' ');
}

/** One failure must not cost the rest of a long run. */
function failed(error: unknown): Outcome {
  const message = error instanceof Error ? error.message : String(error);
  console.error(message);
  process.exitCode = 1;
  return { failure: message.split('\n')[0]! };
}

async function main(options: Options): Promise<void> {
  // A directory that cannot be made must fail before the long run, not after it.
  mkdirSync(options.out, { recursive: true });
  const empty: Results = { version: 2, hardware: describeHardware(options.dir), parts: [] };
  let results = options.add ? earlierResults(options.out, empty) : empty;
  const steps = await plan(options);
  for (const [at, step] of steps.entries()) {
    const { experiment, label } = step;
    console.error(`Step ${at + 1} of ${steps.length}: ${experiment} ${label}`.trimEnd());
    const start = performance.now();
    const outcome = await step.run().catch(failed);
    const tookSeconds = Math.round((performance.now() - start) / 1000);
    results = withPart(results, { experiment, label, command: commandLine(), tookSeconds, ...outcome });
    console.error(`  That took ${tookSeconds} s. The report is ${writeReport(results, options.out)}`);
  }
  console.log(options.json ? JSON.stringify(results, null, 2) : `\n${formatText(results)}`);
}

await runProgram(program.action(main));
