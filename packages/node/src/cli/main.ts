#!/usr/bin/env node
import { CommanderError } from 'commander';
import { EXIT, reportFailure } from './output.ts';
import { createProgram } from './program.ts';

const program = createProgram();
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  else process.exitCode = reportFailure(error, program.args[0]);
}

// A machine file may have left a timer or a socket open, and a supervisor must still see the process end.
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((flushed) => stream.on('error', flushed).write('', flushed));
}
process.exit();
