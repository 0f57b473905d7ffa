import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_UPLINK, TOPOLOGIES } from './network/topology.ts';
import type { Settings } from './sweep.ts';

/** Within the largest operation that xpaxos takes by default. */
export const MAX_SIZE = 4 * 2 ** 20;

export const EXPERIMENTS = [
  'headline',
  'variants',
  'clients',
  'curves',
  'costs',
  'crashes',
  'faults',
  'nines',
] as const;
export type Experiment = (typeof EXPERIMENTS)[number];

/** What is left out is each experiment's to choose. */
export interface Options extends Partial<Omit<Settings, 'totalBytes'>> {
  readonly seconds: number;
  readonly repeats: number;
  readonly dir: string;
  readonly out: string;
  readonly systems?: readonly string[];
  readonly only?: readonly Experiment[];
  readonly full?: true;
  readonly add?: true;
  readonly json?: true;
  readonly cluster?: string;
  readonly key?: string;
  readonly appendTo?: string;
}

export function wholeNumber(max: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`);
  };
}

function duration(text: string): number {
  if (Number(text) >= 0.1 && Number(text) <= 3600) return Number(text);
  throw new InvalidArgumentError('Give a number from 0.1 to 3600.');
}

export function directory(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new InvalidArgumentError('Give a directory that exists.');
}

export function listOf<Item>(parse: (text: string) => Item): (text: string) => Item[] {
  return (text) => [...new Set(text.split(',').map(parse))];
}

function oneOf<Name extends string>(names: readonly Name[]): (text: string) => Name {
  return (text) => {
    if (names.includes(text as Name)) return text as Name;
    throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
  };
}

export function createProgram(systems: readonly string[]): Command {
  const only = `some of ${EXPERIMENTS.join(', ')} (default: headline)`;
  const localOnly = ['full', 'only', 'systems', 't', 'topology', 'uplink'];
  return new Command('bench')
    .description(
      'Compares XPaxos with other protocols and systems on this machine, or measures your own cluster.',
    )
    .optionsGroup('What to run:')
    .addOption(new Option('--full', 'every experiment').conflicts('only'))
    .option('--only <list>', only, listOf(oneOf(EXPERIMENTS)))
    .optionsGroup("In place of each experiment's own choice:")
    .option('--systems <list>', `some of ${systems.join(', ')}`, listOf(oneOf(systems)))
    .option('--t <faults>', 'the faults that each cluster is sized for', wholeNumber(3))
    .option('--size <bytes>', 'the payload of each write', wholeNumber(MAX_SIZE))
    .option('--clients <count>', 'separate clients, each with its own connections', wholeNumber(512))
    .option('--topology <name>', `one of ${TOPOLOGIES.join(', ')}`, oneOf(TOPOLOGIES))
    .option(
      '--uplink <Mbit/s>',
      `each wide-area site's bandwidth (default: ${DEFAULT_UPLINK})`,
      wholeNumber(10 ** 5),
    )
    .option('--concurrency <list>', 'writes outstanding in all, such as 1,512', listOf(wholeNumber(2 ** 16)))
    .option('--rate <per-second>', 'offer this many writes a second, in an open loop', wholeNumber(10 ** 7))
    .optionsGroup('Your own cluster:')
    .addOption(new Option('--cluster <file>', 'its cluster file').conflicts(localOnly))
    .option('--key <file>', "a client's key file, or env:NAME")
    .option('--append-to <cluster id>', 'allow up to 1 GiB of meaningless records in the log of this cluster')
    .optionsGroup('Method and output:')
    .option('--seconds <seconds>', 'the length of each run', duration, 1.5)
    .option('--repeats <count>', 'how often each run is made', wholeNumber(100), 3)
    .option('--dir <path>', 'where the clusters keep their data while they run', directory, tmpdir())
    .option(
      '--out <directory>',
      'where report.html, report.md, results.json and throughput.svg go',
      '.build/bench',
    )
    .option('--add', 'keep the other results that are already there')
    .option('--json', 'print the results and every sample as JSON');
}
