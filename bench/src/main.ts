import { mkdirSync } from 'node:fs';
import { describeHardware } from './hardware.ts';
import { createProgram } from './options.ts';
import type { Options } from './options.ts';
import { writeReport } from './report/files.ts';
import { buildReport } from './report/report.ts';
import { formatReport, formatSample } from './report/text.ts';
import { runProgram } from './run-program.ts';
import { concurrenciesOf, sweep } from './sweep.ts';
import type { Sample } from './sweep.ts';
import type { System } from './system.ts';
import { HEADLINE, SYSTEMS } from './systems/all.ts';

async function measure(systems: readonly System[], options: Options): Promise<Sample[]> {
  const total = options.repeats * systems.flatMap((system) => concurrenciesOf(system, options)).length;
  console.error(`Making ${total} runs of ${options.seconds} s, each after a warm-up.`);
  const samples: Sample[] = [];
  for await (const sample of sweep(systems, options)) {
    samples.push(sample);
    console.error(`[${samples.length}/${total}] ${formatSample(sample)}`);
  }
  return samples;
}

async function main(options: Options): Promise<void> {
  // A directory that cannot be made must fail before the long run, not after it.
  mkdirSync(options.out, { recursive: true });
  const chosen = SYSTEMS.filter(({ name }) => options.systems.includes(name));
  const described = chosen.map((system) => {
    const { name, peer = false, maxSize = Infinity } = system;
    const tooLarge = { missing: `it takes writes of up to ${maxSize} bytes.` };
    return { name, peer, ...(options.size > maxSize ? tooLarge : system.describe(options)) };
  });
  const systems = described.filter((entry) => 'description' in entry);
  const skipped = described.filter((entry) => 'missing' in entry);
  for (const { name, missing } of skipped) console.error(`Skipping ${name}: ${missing}`);
  if (systems.length === 0) throw new Error('There is nothing left to measure.');

  const present = chosen.filter((system) => systems.some(({ name }) => name === system.name));
  const samples = await measure(present, options);
  const { size, seconds, repeats, rate } = options;
  const hardware = describeHardware(options.dir);
  const report = buildReport(
    { settings: { size, seconds, repeats, ...(rate && { rate }) }, hardware, systems, skipped },
    samples,
  );
  console.log(options.json ? JSON.stringify(report, null, 2) : `\n${formatReport(report)}`);
  console.error(`The report is ${writeReport(report, options.out)}`);
}

await runProgram(
  createProgram(
    SYSTEMS.map(({ name }) => name),
    HEADLINE.map(({ name }) => name),
  ).action(main),
);
