import { setTimeout as sleep } from 'node:timers/promises';

const ELECTION_MS = 60_000;

/** Repeats `attempt` until it stops throwing, as a new cluster needs while it holds its election. */
export async function untilReady<Result>(what: string, attempt: () => Promise<Result>): Promise<Result> {
  const giveUpAt = performance.now() + ELECTION_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > giveUpAt) {
        throw new Error(`${what} was not ready within ${ELECTION_MS / 1000} s: ${String(error)}`, {
          cause: error,
        });
      }
    }
    await sleep(100);
  }
}
