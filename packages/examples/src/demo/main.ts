import { constants } from 'node:os';
import { connect } from 'xpaxos';
import { counter } from '../counter.ts';
import { LocalCluster } from './local-cluster.ts';
import { tellStory } from './story.ts';

const interrupted = new Promise<number>((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => resolve(128 + constants.signals[signal]));
  }
  // The reader of a pipe has gone, as `head` does.
  process.stdout.on('error', () => resolve(1));
});

async function run(cluster: LocalCluster): Promise<number> {
  await cluster.init();
  await using client = await connect({ ...cluster.as('client'), machine: counter });
  await tellStory(cluster, client);
  return 0;
}

const cluster = new LocalCluster(3);
const exitCode = await Promise.race([interrupted, run(cluster)]).catch((error: unknown) => {
  console.error(`\n${cluster.logs()}\nThe demo failed:`, error);
  return 1;
});
await cluster[Symbol.asyncDispose]();
console.log('\nThe replicas are stopped, and their data is removed.');
// After an interrupt the story is still under way.
process.exit(exitCode);
