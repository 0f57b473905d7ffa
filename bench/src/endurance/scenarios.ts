import { tmpdir } from 'node:os';
import { InvalidArgumentError, type Command } from 'commander';
import { describeHardware } from '../hardware.ts';
import { directory, wholeNumber } from '../options.ts';
import type { RigOptions } from './rig.ts';

export function minutes(text: string): number {
  if (Number(text) >= 0.05 && Number(text) <= 120) return Number(text);
  throw new InvalidArgumentError('Give a number from 0.05 to 120.');
}

/** Gives a function that adds a subcommand with the rig's options. */
export function scenariosOf(
  program: Command,
): (name: string, description: string, concurrency?: number) => Command {
  return (name, description, usualConcurrency = 2048) =>
    program
      .command(name)
      .description(description)
      .option(
        '--concurrency <count>',
        'the number of outstanding calls',
        wholeNumber(2 ** 16),
        usualConcurrency,
      )
      .option('--dir <path>', 'where the cluster keeps its data while it runs', directory, tmpdir())
      .option('--patience <minutes>', 'the longest wait for any one stage', minutes, 15)
      .hook('preAction', (command) => {
        const { dir, concurrency } = command.opts<RigOptions>();
        const { cpu, cores, os, node, dataInMemory } = describeHardware(dir);
        console.log(`${cpu}, ${cores} cores, ${os}, Node ${node}. ${concurrency} calls outstanding.`);
        if (dataInMemory)
          console.log('The data is in memory, where a sync costs nothing. Give --dir on a disk.');
      });
}
