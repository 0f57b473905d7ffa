import type { Client } from '@xpaxos/core';

const EVERY_MS = 50;
const CALLS = 10;
/** Few, so that an outage is not followed by a flood. */
const MOST_WAITING = 50;

/** Adds to a counter until the returned function is called. */
export function countSteadily(client: Client): () => void {
  let waiting = 0;
  const settled = (): number => waiting--;
  const timer = setInterval(() => {
    for (let calls = 0; calls < CALLS && waiting < MOST_WAITING; calls++, waiting++) {
      client.commands.add!(1).then(settled, settled);
    }
  }, EVERY_MS);
  return () => clearInterval(timer);
}
