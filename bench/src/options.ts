import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_UPLINK, TOPOLOGIES } from './network/topology.ts';
import type { Settings } from './sweep.ts';

/** Within the largest operation that xpaxos takes by default. */
export const MAX_SIZE = 4 * 2 ** 20;

export interface Options extends Settings {
  readonly systems: readonly string[];
  readonly out: string;
  readonly json?: true;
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

export function createProgram(names: readonly string[], chosen: readonly string[]): Command {
  const system = (name: string): string => {
    if (names.includes(name)) return name;
    throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
  };
  return new Command('bench')
    .description('Measures the throughput and latency of writes to replicas on this machine.')
    .option('--t <faults>', 'the faults that each cluster is sized for', wholeNumber(3), 1)
    .option('--clients <count>', 'separate clients, each with its own connections', wholeNumber(512), 1)
    .addOption(new Option('--topology <name>', 'the links').choices(TOPOLOGIES).default('loopback'))
    .option('--uplink <Mbit/s>', "each wide-area site's bandwidth", wholeNumber(10 ** 5), DEFAULT_UPLINK)
    .option('--size <bytes>', 'the payload of each write', wholeNumber(MAX_SIZE), 1024)
    .option('--seconds <seconds>', 'the length of each run', duration, 3)
    .option('--repeats <count>', 'how often each run is made', wholeNumber(100), 3)
    .option(
      '--concurrency <list>',
      "numbers of outstanding writes, such as 1,512 (default: each system's own sweep)",
      listOf(wholeNumber(2 ** 16)),
    )
    .option('--rate <per-second>', 'offer this many writes a second, in an open loop', wholeNumber(10 ** 7))
    .option('--systems <list>', 'what to measure', listOf(system), [...chosen])
    .option('--dir <path>', 'where the clusters keep their data while they run', directory, tmpdir())
    .option('--out <directory>', 'where report.html, results.json and throughput.svg go', '.build/bench')
    .option('--json', 'print the results and every sample as JSON');
}
