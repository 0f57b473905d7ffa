import { constants } from 'node:os';
import type { Command } from 'commander';

export async function runProgram(program: Command): Promise<void> {
  // Left to itself a signal ends the process without the `exit` event, on which sandboxes clean up.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  try {
    await program.parseAsync();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}
