import { Command, InvalidArgumentError, Option, type OutputConfiguration } from 'commander';
import { description, version } from '../../../../package.json';
import type { ExtraClient } from '../new-cluster.ts';
import { parseAddress } from './address-option.ts';
import { addBackupCommands } from './backup-commands.ts';
import { call, status, type CallFlags } from './client-commands.ts';
import { dashboard, demo } from './dashboard-commands.ts';
import { EXIT_CODES_HELP } from './exit-codes.ts';
import { init } from './init.ts';
import { BUILT_IN_NAMES } from './load-machine.ts';
import { addMembersCommands } from './members/commands.ts';
import { memberCommand, timeout, wholeNumberUpTo, withLayoutOptions } from './options.ts';
import { pardon } from './pardon.ts';
import { printNines } from './print-nines.ts';
import { serve } from './serve.ts';
import { upgrade } from './upgrade.ts';

const MAX_CONNECTIONS = 1_000_000;

function addClient(text: string, earlier: readonly ExtraClient[] = []): ExtraClient[] {
  const [, id, role = 'client'] = /^([^:]+)(?::(client|admin|read-only))?$/.exec(text) ?? [];
  if (id !== undefined) return [...earlier, { id, role }];
  throw new InvalidArgumentError('Give a name, perhaps followed by :client, :admin or :read-only.');
}

function addInit(program: Command): void {
  const command = program
    .command('init')
    .description('write a cluster file and its keys; never overwrites')
    .argument('<directory>', 'where to write them');
  withLayoutOptions(command, '3')
    .option('--client <name[:role]>', 'one more key, as client, admin or read-only; repeatable', addClient)
    .option('--json', 'print the paths of the files as JSON')
    .action(init);
}

function addCall(program: Command, name: string, noun: string, kind: 'commands' | 'queries'): Command {
  return memberCommand(program, name, `run a ${noun} and print its result as JSON`, "a client's")
    .argument(`<${noun}>`, `one of the machine's ${kind}`)
    .argument('[argument]', 'JSON; a bare word is a string')
    .addOption(timeout('10s'))
    .option('--json', 'print a failure as JSON too')
    .action((handler: string, argument: string | undefined, options: CallFlags) =>
      call(kind, handler, argument, options),
    );
}

function addPages(program: Command): void {
  const port = (): Option =>
    new Option('--port <port>', 'of the page, on 127.0.0.1 (default: a free one)').argParser(
      wholeNumberUpTo(65_535),
    );
  memberCommand(program, 'dashboard', 'watch the cluster on a local page', "a client's")
    .addOption(port())
    .option('--json', "print the page's address as JSON")
    .action(dashboard);
  program
    .command('demo')
    .description('run a throwaway cluster, with a page to crash, partition or corrupt its replicas')
    .option('--ui', 'open the page in a browser, besides printing its address')
    .addOption(port())
    .action(demo);
}

function addNines(program: Command): void {
  program
    .command('nines')
    .description('compare the reliability of CFT, XFT and BFT; chances are in nines, so 3 means 0.999')
    .option('--t <faults>', 'the faults that the cluster is sized for', Number, 1)
    .requiredOption('--benign <nines>', 'that a replica is not Byzantine', Number)
    .requiredOption('--correct <nines>', 'that it is neither Byzantine nor crashed', Number)
    .requiredOption('--synchrony <nines>', 'that it is not partitioned', Number)
    .option('--json', 'print JSON')
    .action(printNines);
}

export function createProgram(output: OutputConfiguration = {}): Command {
  const program = new Command('xpaxos')
    .description(description)
    .version(version)
    .showHelpAfterError('Add --help for the usage.')
    .configureOutput(output)
    .addHelpText('afterAll', EXIT_CODES_HELP)
    .exitOverride();

  addInit(program);
  memberCommand(program, 'serve', 'run one replica in the foreground', "this replica's")
    .requiredOption('--data <directory>', "this replica's own directory, made if it is missing")
    .requiredOption(
      '--machine <name|file>',
      `${BUILT_IN_NAMES}, or a module whose default export is a machine`,
    )
    .option('--listen <host:port>', 'what to bind, if not the address in the cluster file, as behind NAT')
    .option('--tls-cert <file>', 'your own certificate chain, which browsers need; reloaded when it changes')
    .option('--tls-key <file>', 'its private key')
    .option(
      '--max-clients <n>',
      'the most client connections (default: 4096)',
      wholeNumberUpTo(MAX_CONNECTIONS),
    )
    .option(
      '--max-clients-per-key <n>',
      'the most of one key (default: 1024)',
      wholeNumberUpTo(MAX_CONNECTIONS),
    )
    .option('--accept-new-results', 'for one start after fixing a machine whose wrong results were certified')
    .option(
      '--metrics <[host:]port>',
      'serve /metrics, /healthz and /readyz; on loopback unless a host is given',
      parseAddress,
    )
    .addOption(
      new Option('--log-format <format>', 'of the lines on stderr').choices(['text', 'json']).default('text'),
    )
    .action(serve);
  addCall(program, 'call', 'command', 'commands').option(
    '--id <id>',
    'makes it safe to repeat: a call with the same id gets the first result',
  );
  addCall(program, 'query', 'query', 'queries');
  memberCommand(program, 'status', 'ask every replica; exits 0 only if the cluster can commit', "a client's")
    .option('--json', 'print JSON, with the evidence of each fault')
    .addOption(timeout('3s'))
    .action(status);
  memberCommand(program, 'pardon', 'void the evidence against a replica that you have repaired', "an admin's")
    .argument('<replica>', 'its id, such as r1')
    .addOption(timeout('10s'))
    .option('--json', 'print JSON')
    .action(pardon);
  memberCommand(
    program,
    'upgrade',
    "switch to the machine's new version, once every replica has it",
    "an admin's",
  )
    .option(
      '--to <version>',
      'default: the newest that a replica holds',
      wholeNumberUpTo(Number.MAX_SAFE_INTEGER),
    )
    .option('--json', 'print JSON')
    .addOption(timeout('60s'))
    .action(upgrade);
  addMembersCommands(program);
  addPages(program);
  addBackupCommands(program);
  addNines(program);
  return program;
}
