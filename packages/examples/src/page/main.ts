import { readFileSync } from 'node:fs';
import { runStory } from '../harness/run-story.ts';
import { servePage } from './server.ts';

await runStory(async (cluster) => {
  await cluster.start(cluster.ids);
  const paths = cluster.as('client');
  const url = await servePage(readFileSync(paths.cluster, 'utf8'), readFileSync(paths.key, 'utf8'));
  console.log('Three replicas are running. Kill any one of them, and the page goes on counting:\n');
  for (const id of cluster.ids) console.log(`  ${id}: kill -9 ${cluster.replica(id).pid}`);
  console.log(`\nOpen ${url} and press Ctrl-C here when you are done.`);
  // Only an interrupt ends this story.
  await new Promise(() => undefined);
});
