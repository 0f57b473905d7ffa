import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../../../dist/cli.js', import.meta.url));

export interface Exit {
  /** Null if a signal ended the process. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface NodeProcess {
  readonly pid: number;
  readonly output: { readonly stdout: string; readonly stderr: string };
  readonly running: boolean;
  /** The signal that ended it. */
  readonly signal: string | null;
  readonly exited: Promise<Exit>;
  /** Writes a line to its standard input. */
  tell(line: string): void;
  kill(signal: NodeJS.Signals): Promise<Exit>;
}

export function startNode(args: readonly string[], input: 'empty' | 'open' = 'empty'): NodeProcess {
  const child = spawn(process.execPath, args);
  // A write fails only if the process has ended, which `exited` tells.
  child.stdin.on('error', () => undefined);
  if (input === 'empty') child.stdin.end();
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  }
  let running = true;
  const exited = once(child, 'close').then(() => {
    running = false;
    return { code: child.exitCode, ...output };
  });
  return {
    pid: child.pid!,
    output,
    exited,
    get running() {
      return running;
    },
    get signal() {
      return child.signalCode;
    },
    tell: (line) => void child.stdin.write(`${line}\n`),
    kill(signal) {
      child.kill(signal);
      return exited;
    },
  };
}
