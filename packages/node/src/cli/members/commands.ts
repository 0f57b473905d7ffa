import { Option, type Command } from 'commander';
import { memberCommand, timeout } from '../options.ts';
import * as actions from './actions.ts';
import { list } from './list.ts';

const EACH_STEP = '10s for each step';
const CATCHING_UP = `${EACH_STEP}, and no limit on catching up`;

function subcommand(
  members: Command,
  name: string,
  help: string,
  wait = EACH_STEP,
  whoseKey = "an admin's",
): Command {
  return memberCommand(members, name, help, whoseKey).option('--json', 'print JSON').addOption(timeout(wait));
}

function withNewKey(command: Command, usualName: string): Command {
  return command
    .option(
      '--out <file>',
      `its key file, made unless it exists (default: ${usualName} beside the cluster file)`,
    )
    .addOption(
      new Option('--public-key <hex>', 'of a key made elsewhere with `xpaxos keygen`').conflicts('out'),
    );
}

function withReplicaKey(command: Command, usualName: string): Command {
  return withNewKey(command, usualName).option(
    '--certificate <pin|supplied>',
    'the pin that keygen printed, or "supplied" if it will show your own certificate',
  );
}

function addReplicaCommands(members: Command): void {
  withReplicaKey(
    subcommand(members, 'add', 'add a standby, which holds the log and casts no vote'),
    '<id>.key',
  )
    .argument('<id>', 'a new id, such as r3')
    .argument('<address>', 'its host:port')
    .action(actions.add);
  subcommand(members, 'promote', 'make standbys voters once they have caught up, as from 3 to 5', CATCHING_UP)
    .argument('<ids...>', 'an even number of standbys')
    .action(actions.promote);
  withReplicaKey(
    subcommand(
      members,
      'replace',
      "add a replica, wait for it, give it another's vote, and remove that",
      CATCHING_UP,
    ),
    '<new>.key',
  )
    .argument('<old>', 'a voter, which may be dead')
    .argument('<new>', 'a new id, or a standby')
    .argument('[address]', 'its host:port, unless it stands by already')
    .action(actions.replace);
  subcommand(members, 'remove', 'remove replicas, as from 5 to 3')
    .argument('<ids...>', 'any standbys, and an even number of voters')
    .action(actions.remove);
  withReplicaKey(
    subcommand(
      members,
      'rotate',
      'give a replica a new key, which stops it; to rotate again before it is back, give a new --out',
    ),
    '<id>.<epoch>.key',
  )
    .argument('<id>', 'the replica')
    .action(actions.rotate);
  subcommand(members, 'move', 'give a replica a new address')
    .argument('<id>', 'the replica')
    .argument('<address>', 'its new host:port')
    .action(actions.move);
  subcommand(members, 'lead', 'make a voter the primary').argument('<id>', 'the voter').action(actions.lead);
}

export function addMembersCommands(program: Command): void {
  const members = program
    .command('members')
    .description('list or change the replicas and clients; a command that was interrupted can be run again');
  memberCommand(members, 'list', 'list the members', "a client's", { isDefault: true })
    .option('--json', 'print JSON')
    .addOption(timeout('3s'))
    .action(list);
  addReplicaCommands(members);
  withNewKey(subcommand(members, 'add-client', "admit a client's key"), '<id>.key')
    .argument('<id>', 'a new id')
    .addOption(
      new Option('--role <role>', 'what it may do')
        .choices(['client', 'admin', 'read-only'])
        .default('client'),
    )
    .action(actions.addClient);
  subcommand(members, 'revoke-client', "refuse a client's key from now on")
    .argument('<id>', 'the client')
    .action(actions.revokeClient);
  subcommand(members, 'refresh', 'bring the cluster file up to date', '10s', "a client's")
    .option('--data <directory>', "take the changes from a stopped replica's data, and not from the cluster")
    .action(actions.refresh);

  program
    .command('keygen')
    .description('make a key where it will be used, so that only its public half travels')
    .argument('<file>', 'where to write it; never overwrites')
    .option('--tls', 'with a certificate, for a replica of a cluster whose links are TLS')
    .option('--json', 'print JSON')
    .action(actions.keygen);
}
