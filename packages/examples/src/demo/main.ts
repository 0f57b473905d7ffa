import { pathToFileURL } from 'node:url';
import { connect } from 'xpaxos';
import { counter } from '../counter.ts';
import { CLI } from '../harness/processes.ts';
import { runStory } from '../harness/run-story.ts';
import { tellStory } from './story.ts';

if (process.argv.includes('--ui')) {
  // The same as `xpaxos demo --ui`, which ends the process itself.
  process.argv = [process.execPath, CLI, 'demo', ...process.argv.slice(2).filter((word) => word !== '--')];
  await import(pathToFileURL(CLI).href);
}

await runStory(async (cluster) => {
  await using client = await connect({ ...cluster.as('client'), machine: counter });
  await tellStory(cluster, client);
});
