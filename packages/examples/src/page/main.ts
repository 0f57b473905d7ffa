import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { LocalCluster } from '../demo/local-cluster.ts';
import { servePage } from './server.ts';

const interrupted = new Promise<number>((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => resolve(128 + constants.signals[signal]));
  }
  // The reader of a pipe has gone, as `head` does.
  process.stdout.on('error', () => resolve(1));
});

async function run(cluster: LocalCluster): Promise<number> {
  await cluster.init();
  await cluster.start(cluster.ids);
  const paths = cluster.as('client');
  const url = await servePage(readFileSync(paths.cluster, 'utf8'), readFileSync(paths.key, 'utf8'));
  console.log('Three replicas are running. Kill any one of them, and the page goes on counting:\n');
  for (const id of cluster.ids) console.log(`  ${id}: kill -9 ${cluster.replica(id).pid}`);
  console.log(`\nOpen ${url} and press Ctrl-C here when you are done.`);
  return await interrupted;
}

const cluster = new LocalCluster(3);
const exitCode = await Promise.race([interrupted, run(cluster)]).catch((error: unknown) => {
  console.error(`\n${cluster.logs()}\nThe example failed:`, error);
  return 1;
});
await cluster[Symbol.asyncDispose]();
console.log('\nThe replicas are stopped, and their data is removed.');
// The page's server is still listening.
process.exit(exitCode);
