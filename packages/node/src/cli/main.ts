#!/usr/bin/env node
import { CommanderError } from 'commander';
import { logEvent, messageOf, XPaxosError } from '@xpaxos/core';
import { exitCodeOf } from './exit-codes.ts';
import { stderrLogger } from './loggers.ts';
import { printFailure, printFailureAsJson } from './output.ts';
import { createProgram } from './program.ts';

// Read by hand, since a failure to parse the options must be JSON too.
const words = process.argv.slice(2);
const options = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
const wantsJson = options.includes('--json');
const logsJson = / --log-format[ =]json( |$)/.test(` ${options.join(' ')}`);

const program = createProgram(wantsJson || logsJson ? { writeErr: () => undefined } : {});

/** Says what went wrong, and returns the exit code. */
function report(thrown: unknown): number {
  const isUsage = thrown instanceof CommanderError;
  if (isUsage && thrown.exitCode === 0) return 0;
  const error = isUsage ? new XPaxosError('BAD_CONFIG', thrown.message.replace(/^error: /, '')) : thrown;
  const exitCode = exitCodeOf(error, program.args[0]);
  if (logsJson) {
    const code = error instanceof XPaxosError ? (error as XPaxosError).code : 'INTERNAL';
    logEvent(stderrLogger('json'), 'exiting', messageOf(error), { code, exitCode });
  } else if (wantsJson) printFailureAsJson(error);
  else if (!isUsage) printFailure(error);
  return exitCode;
}

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

// A machine file may have left a timer or a socket open, and a supervisor must still see the process end.
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((flushed) => stream.on('error', flushed).write('', flushed));
}
process.exit();
