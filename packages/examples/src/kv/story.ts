import assert from 'node:assert/strict';
import { connect, Rejection, type Client } from 'xpaxos';
import { confirm, heading, say } from '../harness/narrator.ts';
import { runStory } from '../harness/run-story.ts';
import { kv } from './machine.ts';

type Store = Client<typeof kv>;

const KEY = 'visits';
const INCREMENTS = 10;

/** Reads, adds one and writes back, until no other write came between. Returns how often one did. */
async function increment(store: Store): Promise<number> {
  for (let conflicts = 0; ; conflicts++) {
    const entry = await store.queries.get(KEY);
    const value = Number(entry?.value ?? 0) + 1;
    try {
      await store.commands.cas({ key: KEY, version: entry?.version ?? null, value });
      return conflicts;
    } catch (error) {
      if (!(error instanceof Rejection && error.code === 'CONFLICT')) throw error;
    }
  }
}

async function race(writers: readonly Store[]): Promise<number> {
  let conflicts = 0;
  await Promise.all(
    writers.map(async (store) => {
      for (let done = 0; done < INCREMENTS; done++) {
        const met = await increment(store);
        conflicts += met;
      }
    }),
  );
  return conflicts;
}

async function watchUntil(store: Store, last: number): Promise<unknown[]> {
  const seen: unknown[] = [];
  for await (const entry of store.watch('get', KEY)) {
    seen.push(entry?.value ?? 'absent');
    if (entry?.value === last) break;
  }
  return seen;
}

async function recreate(store: Store): Promise<void> {
  const old = await store.commands.set({ key: 'mode', value: 'fast' });
  await store.commands.delete('mode');
  const fresh = await store.commands.set({ key: 'mode', value: 'fast' });
  say(`"mode" was at version ${old}. With the same value again, it is at version ${fresh}.`);
  await assert.rejects(store.commands.cas({ key: 'mode', version: old, value: 'safe' }), {
    code: 'CONFLICT',
  });
  confirm(`A cas from version ${old} is refused with CONFLICT.`);
}

await runStory(async (cluster) => {
  heading('1. Start three replicas of a key-value store');
  await cluster.start(cluster.ids, 'kv');
  const options = { ...cluster.as('client'), machine: kv };
  await using first = await connect(options);
  await using second = await connect(options);
  await using watcher = await connect(options);
  await Promise.all([first, second, watcher].map((store) => store.ready({ timeoutMs: 30_000 })));

  heading(`2. Two clients each add 1 to "${KEY}" ${INCREMENTS} times with get and cas, and a third watches`);
  const total = 2 * INCREMENTS;
  const [seen, conflicts] = await Promise.all([watchUntil(watcher, total), race([first, second])]);
  assert.equal((await first.queries.get(KEY))?.value, total);
  confirm(`The value is ${total}: no update was lost. ${conflicts} attempts met a CONFLICT and tried again.`);
  confirm(`The watcher saw ${seen.join(', ')}.`);

  heading('3. Delete a key, and make it again');
  await recreate(first);
});
