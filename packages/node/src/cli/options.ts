import { InvalidArgumentError, Option, type Command, type CommandOptions } from 'commander';
import { MAX_REPLICAS } from '@xpaxos/core';
import { BASE_PORT } from '../cluster-directory.ts';

const DAY_MS = 86_400_000;

export function wholeNumberUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

function milliseconds(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(ms|s)?$/.exec(text) ?? [];
  const ms = Math.ceil(Number(amount) * (unit === 's' ? 1000 : 1));
  if (ms >= 1 && ms <= DAY_MS) return ms;
  throw new InvalidArgumentError('Give a time of up to a day, such as 500ms or 30s.');
}

export function memberCommand(
  program: Command,
  name: string,
  help: string,
  whoseKey: string,
  options?: CommandOptions,
): Command {
  return program
    .command(name, options)
    .description(help)
    .requiredOption('--cluster <file>', 'the cluster file')
    .requiredOption('--key <file>', `${whoseKey} key file, or env:NAME for a variable that holds its text`);
}

export function timeout(byDefault: string): Option {
  const help = `how long to wait, such as 30s; a bare number is milliseconds (default: ${byDefault})`;
  return new Option('--timeout <time>', help).argParser(milliseconds);
}

/** Those that say where the replicas of a new cluster are. */
export function withLayoutOptions(
  command: Command,
  usualReplicas: string,
  usualPlace = String(BASE_PORT),
): Command {
  return command
    .option(
      '--replicas <n>',
      `an odd number; 2t+1 tolerate t faults (default: ${usualReplicas})`,
      wholeNumberUpTo(MAX_REPLICAS),
    )
    .option(
      '--base-port <port>',
      `the first of consecutive ports on 127.0.0.1 (default: ${usualPlace})`,
      wholeNumberUpTo(65_535),
    )
    .addOption(
      new Option('--hosts <list>', 'host:port of each replica, separated by commas')
        .argParser((list) => list.split(',').map((address) => address.trim()))
        .conflicts('basePort'),
    )
    .option('--tls', 'make certificates even if every host is loopback')
    .addOption(
      new Option(
        '--allow-plaintext',
        'make no certificates, and let unencrypted links leave loopback',
      ).conflicts('tls'),
    );
}
