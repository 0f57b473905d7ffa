import type { Command } from 'commander';
import { backup } from '../backup/backup.ts';
import { restore } from '../backup/restore.ts';
import type { RestoreOptions, RestoreResult } from '../backup/types.ts';
import type { ClientOptions } from './client-commands.ts';
import { describeCopy } from './describe-copy.ts';
import { shellWord } from './output.ts';
import { inspect } from './inspect.ts';
import { BUILT_IN_NAMES, loadMachine } from './load-machine.ts';
import { memberCommand, timeout, wholeNumberUpTo, withLayoutOptions } from './options.ts';
import { asLongJob } from './progress.ts';
import { verify } from './verify.ts';

const COPY = 'a backup, or a data directory that no replica is using';
const CLUSTER = 'the file of the cluster that it is from; only a backup holds its own';
const anyCount = wholeNumberUpTo(Number.MAX_SAFE_INTEGER);

interface RestoreFlags extends Omit<RestoreOptions, 'from' | 'to' | 'machine'> {
  readonly machine?: string;
  readonly json?: boolean;
}

async function runBackup(to: string, flags: ClientOptions): Promise<void> {
  const { cluster, key, timeout: timeoutMs, json } = flags;
  const result = await asLongJob(json, (job) => backup({ cluster, key, to, timeoutMs, ...job }));
  const lines = [`Wrote ${to}, of ${result.bytes} bytes.`, ...describeCopy(result, result.records)];
  console.log(json ? JSON.stringify(result) : lines.join('\n'));
}

function describeRestore(
  { from, records, generation, replicas, cluster }: RestoreResult,
  machine: string,
): string[] {
  const serve = ({ key, data }: (typeof replicas)[number]): string =>
    `  xpaxos serve --cluster ${shellWord(cluster)} --key ${shellWord(key)} --data ${shellWord(data)} --machine ${shellWord(machine)}`;
  return [
    `Restored ${from.path}.`,
    ...describeCopy(from, records),
    `\nThe new cluster has generation ${generation}, and these replicas:`,
    ...replicas.map(({ id, address }) => `  ${id} at ${address}`),
    '\nStop every old replica, then start these, each on its host:',
    ...replicas.map(serve),
    `\nClients keep their keys, and need ${cluster}.`,
  ];
}

async function runRestore(
  from: string,
  to: string,
  { json, machine, ...flags }: RestoreFlags,
): Promise<void> {
  const code = machine === undefined ? undefined : await loadMachine(machine);
  const result = await asLongJob(json, (job) => restore({ ...flags, from, to, machine: code, ...job }));
  console.log(json ? JSON.stringify(result) : describeRestore(result, machine ?? 'log').join('\n'));
}

export function addBackupCommands(program: Command): void {
  memberCommand(program, 'backup', 'copy a running cluster into one file; never overwrites', "an admin's")
    .argument('<file>', 'where to write it')
    .addOption(timeout('30s without progress'))
    .option('--json', 'print JSON')
    .action(runBackup);
  const restoring = program
    .command('restore')
    .description('make a new cluster from a backup, offline; never overwrites')
    .argument('<copy>', COPY)
    .argument('<directory>', 'a new or empty one, for the cluster file, the keys and the data')
    .option('--machine <name|file>', `what the cluster ran: ${BUILT_IN_NAMES}, or a module; a log needs none`)
    .option('--cluster <file>', CLUSTER);
  withLayoutOptions(restoring, 'as many as before', 'the addresses as before')
    .option(
      '--generation <n>',
      'above that of every earlier restore (default: the time in milliseconds)',
      anyCount,
    )
    .option('--accept-new-results', 'go on even if the machine gives other results than callers were told')
    .option('--json', 'print JSON')
    .action(runRestore);
  program
    .command('verify')
    .description(
      'check a backup, a data directory, a receipt or evidence, offline; exits 0 only if it is sound',
    )
    .argument('<subject>', 'its path; or for a receipt or evidence, its text, or - for stdin')
    .option('--cluster <file>', CLUSTER)
    .option('--machine <name|file>', "run the entries too, and compare the results; a log's always are")
    .option('--json', 'print JSON')
    .action(verify);
  program
    .command('inspect')
    .description("print a log's records, or another machine's operations, offline")
    .argument('<copy>', COPY)
    .option('--cluster <file>', CLUSTER)
    .option('--from <n>', "the first record's index, or the first entry's position", anyCount)
    .option('--to <n>', 'the last', anyCount)
    .option('--operations', 'print operations even for a log')
    .option('--json', 'print one line of JSON for each')
    .action(inspect);
}
