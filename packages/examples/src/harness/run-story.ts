import { constants } from 'node:os';
import { LocalCluster } from './local-cluster.ts';

/** Gives a story the files of a throwaway cluster. However the story ends, it cleans up and ends the process. */
export async function runStory(tell: (cluster: LocalCluster) => Promise<void>): Promise<never> {
  const interrupted = new Promise<number>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => resolve(128 + constants.signals[signal]));
    }
    // The reader of a pipe has gone, as `head` does.
    process.stdout.on('error', () => resolve(1));
  });

  const cluster = new LocalCluster(3);
  const told = cluster.init().then(async () => {
    await tell(cluster);
    return 0;
  });
  const exitCode = await Promise.race([interrupted, told]).catch((error: unknown) => {
    console.error(`\n${cluster.logs()}\nThe story failed:`, error);
    return 1;
  });
  await cluster[Symbol.asyncDispose]();
  console.log('\nThe replicas are stopped, and their data is removed.');
  // After an interrupt the story is still under way.
  process.exit(exitCode);
}
