import type { JobOptions } from '../backup/types.ts';
import { firstSignal } from './signals.ts';

const QUIET_MS = 1000;
const EVERY_MS = { terminal: 200, log: 5000 };
const CLEAR_LINE = '\r\x1b[K';

/** Runs a job that shows its progress on stderr once it takes a while, and that SIGINT or SIGTERM stops in good order. */
export async function asLongJob<T>(
  isJson: boolean | undefined,
  job: (options: JobOptions) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  const isTerminal = stderr.isTTY && !isJson;
  const stop = new AbortController();
  void firstSignal().then(() => stop.abort());
  let dueAt = performance.now() + QUIET_MS;
  try {
    return await job({
      signal: stop.signal,
      onProgress(progress) {
        if (performance.now() < dueAt) return;
        dueAt = performance.now() + EVERY_MS[isTerminal ? 'terminal' : 'log'];
        const { step, done, total } = progress;
        const line = isJson ? JSON.stringify({ progress }) : `${step}: ${done} of ${total}`;
        stderr.write(isTerminal ? CLEAR_LINE + line : `${line}\n`);
      },
    });
  } finally {
    if (isTerminal) stderr.write(CLEAR_LINE);
  }
}
