import { Command, InvalidArgumentError } from 'commander';
import { scenariosOf } from '../endurance/scenarios.ts';
import { listOf, wholeNumber } from '../options.ts';
import { runProgram } from '../run-program.ts';
import { eventLoop } from './event-loop.ts';
import { footprint } from './footprint.ts';
import { failover, restart } from './outages.ts';
import { reads } from './reads.ts';
import { tail } from './tail.ts';
import { PARTS, wide } from './wide/wide.ts';

const program = new Command('bench:targets').description(
  'Measures reads, tails, outages and footprint on this machine, each beside its target. It needs Linux.',
);
const scenario = scenariosOf(program);

function repeated(name: string, description: string, concurrency?: number): Command {
  return scenario(name, description, concurrency).option(
    '--repeats <count>',
    'how often each figure is taken',
    wholeNumber(100),
    3,
  );
}

function part(name: string): string {
  if (Object.hasOwn(PARTS, name)) return name;
  throw new InvalidArgumentError(`Choose from ${Object.keys(PARTS).join(', ')}.`);
}

repeated('reads', 'linearizable reads of 1 KiB, beside etcd', 4096).action(reads);
repeated('tail', 'reading a history of 1 KiB records, inside a replica and from a client')
  .option('--mib <size>', 'the size of the history', wholeNumber(2 ** 16), 256)
  .action(tail);
repeated('failover', 'the outage after kill -9, beside etcd', 64)
  .option('--t <list>', 'the faults that the clusters are sized for', listOf(wholeNumber(3)), [1, 2, 3])
  .action(failover);
repeated('restart', 'the outage while a replica is stopped with SIGTERM and started again', 64).action(
  restart,
);
repeated('footprint', 'the memory of a replica at peak load, and its CPU time when idle', 4096).action(
  footprint,
);
repeated('event-loop', 'the delay of the event loop in an application that embeds a replica').action(
  eventLoop,
);
repeated('wide', 'features through each interface, at other sizes')
  .option('--parts <list>', 'what to measure', listOf(part), Object.keys(PARTS))
  .action(wide);

await runProgram(program);
