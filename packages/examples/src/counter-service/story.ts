import assert from 'node:assert/strict';
import { connect } from 'xpaxos';
import { allCaughtUp } from '../harness/conditions.ts';
import type { LocalCluster } from '../harness/local-cluster.ts';
import { confirm, heading, say } from '../harness/narrator.ts';
import { runStory } from '../harness/run-story.ts';
import { serviceUrl } from './address.ts';

const SERVICE = new URL('service.ts', import.meta.url);

/** Returns the answer as it is shown: the status and the body. */
async function ask(
  cluster: LocalCluster,
  id: string,
  add?: { amount: number; key: string },
): Promise<string> {
  const url = new URL(add ? '/add' : '/value', serviceUrl(cluster.file, id));
  const post = add && { method: 'POST', headers: { 'Idempotency-Key': add.key }, body: String(add.amount) };
  const answer = await fetch(url, post).then(
    async (response) => `${response.status} ${await response.text()}`,
    () => 'no answer',
  );
  say(`${id}: ${add ? `POST /add ${add.amount}, Idempotency-Key: ${add.key}` : 'GET /value'} → ${answer}`);
  return answer;
}

const ok = (value: number): string => `200 {"value":${value}}`;

await runStory(async (cluster) => {
  heading('1. Start three HTTP services, each with a replica on its own port');
  await cluster.embed(cluster.ids, SERVICE);
  await using observer = await connect(cluster.as('client'));
  await allCaughtUp(observer);
  for (const [at, id] of cluster.ids.entries()) {
    assert.equal(await ask(cluster, id, { amount: 1, key: `visit-${at}` }), ok(at + 1));
  }
  confirm('Any of them takes writes.');

  const victim = (await allCaughtUp(observer)).primary!;
  const survivor = cluster.ids.find((id) => id !== victim)!;
  const [before, after] = [
    { amount: 10, key: 'before' },
    { amount: 100, key: 'after' },
  ];
  heading(`2. Kill ${victim}, the primary, with SIGKILL between two requests`);
  assert.equal(await ask(cluster, victim, before), ok(13));
  await cluster.kill([victim]);
  assert.equal(await ask(cluster, victim, after), 'no answer');

  heading(`3. Send both again, to ${survivor}`);
  assert.equal(await ask(cluster, survivor, before), ok(13));
  assert.equal(await ask(cluster, survivor, after), ok(113));
  confirm('Each counted once, so a caller need not know which of its requests got through.');
  assert.match(await ask(cluster, survivor, { ...before, amount: 11 }), /^422 .*ID_CONFLICT/);
  confirm('A used key with another amount is refused.');

  heading(`4. Restart ${victim}`);
  await cluster.embed([victim], SERVICE);
  assert.equal(await ask(cluster, victim, after), ok(113));
  assert.equal(await ask(cluster, victim), ok(113));
  confirm('It answers for the request that it missed, and does not count it again.');
});
