import { Command, Option } from 'commander';
import { listOf, wholeNumber } from '../options.ts';
import { runProgram } from '../run-program.ts';
import { checkpoints } from './checkpoints.ts';
import { history } from './history.ts';
import { ids } from './ids.ts';
import { longLog } from './long-log.ts';
import { minutes, scenariosOf } from './scenarios.ts';
import { soak } from './soak.ts';
import { transfer } from './transfer.ts';
import { undo } from './undo.ts';

const program = new Command('bench:endurance').description(
  'Measures three replicas on this machine over long runs and with large states. It needs Linux.',
);

const scenario = scenariosOf(program);

function stateScenario(name: string, description: string): Command {
  const state = new Option('--state <kind>', 'kept by xpaxos, or by the machine in files');
  return scenario(name, description)
    .addOption(state.choices(['plain', 'streamed']).default('plain'))
    .option(
      '--mib <size>',
      'the size of the state; the run needs about 45 times as much disk',
      wholeNumber(2048),
      100,
    );
}

scenario('soak', 'memory, disk use and throughput of the counter at full load')
  .option('--minutes <minutes>', 'the length of the run', minutes, 30)
  .option('--intervals <count>', 'the number of rows to print', wholeNumber(120), 15)
  .action(soak);
scenario('history', 'the outage after a crash of the primary, and its restart, as the history grows')
  .option('--operations <list>', 'after how many writes to measure', listOf(wholeNumber(10 ** 9)), [1e6, 1e7])
  .option('--repeats <count>', 'the crashes at each mark', wholeNumber(100), 5)
  .option('--spacing <writes>', 'the distance between the crashes at one mark', wholeNumber(10 ** 8), 150_000)
  .action(history);
stateScenario('transfer', 'how fast a wiped replica catches up under load')
  .option(
    '--rate <writes>',
    'the writes a second during the first wipe; the second is at full load',
    wholeNumber(10 ** 6),
    5000,
  )
  .action(transfer);
stateScenario('checkpoints', 'what checkpoints cost in throughput and pauses')
  .option('--cycles <count>', 'the whole checkpoint cycles to measure', wholeNumber(100), 3)
  .action(checkpoints);
scenario('undo', 'whether undoing a command costs more in a larger state')
  .option('--accounts <list>', 'the sizes of the state', listOf(wholeNumber(10 ** 7)), [10, 1e6])
  .option('--repeats <count>', 'the rounds at each size', wholeNumber(100), 7)
  .action(undo);
scenario('log', 'writing a log far larger than memory, reading it back, and giving it to a wiped replica')
  .option(
    '--mib <size>',
    'the size of the log; the run needs about 5 times as much disk',
    wholeNumber(2 ** 16),
    5120,
  )
  .action(longLog);
scenario('ids', 'throughput and memory as the number of remembered ids grows')
  .option(
    '--operations <list>',
    'after how many ids to report',
    listOf(wholeNumber(10 ** 9)),
    [1e5, 1e6, 5e6],
  )
  .action(ids);

await runProgram(program);
