import { connect } from 'xpaxos';
import { counter } from '../counter.ts';
import { runStory } from './run-story.ts';
import { tellStory } from './story.ts';

await runStory(async (cluster) => {
  await using client = await connect({ ...cluster.as('client'), machine: counter });
  await tellStory(cluster, client);
});
