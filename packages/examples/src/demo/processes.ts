import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export { freePorts } from './ports.ts';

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
  readonly exited: Promise<Exit>;
  kill(signal: NodeJS.Signals): Promise<Exit>;
}

export function startNode(args: readonly string[]): NodeProcess {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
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
    kill(signal) {
      child.kill(signal);
      return exited;
    },
  };
}

/** Asks until `probe` gives something truthy, and returns that. */
export async function until<T>(
  what: string,
  probe: () => T | false | undefined | Promise<T | false | undefined>,
  timeoutMs = 30_000,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  while (performance.now() < deadline) {
    const result = await probe();
    if (result) return result;
    await sleep(25);
  }
  throw new Error(`Waited ${timeoutMs / 1000} s for ${what}.`);
}
