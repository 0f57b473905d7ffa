import { expect, test } from 'vitest';
import { CHUNK_BYTES } from './held-state.ts';
import { streamedState } from './streamed-state.ts';

const settle = () => new Promise((resolve) => setTimeout(resolve));
const kindOf = (parts) => streamedState({ initial: () => ({ n: 1 }), ...parts });

/** Steps again after 'waiting' only when woken, so a lost wake hangs the test. */
async function drive(start, chunksToFeed: Uint8Array[] = []) {
  let wake = () => {};
  const work = start(() => wake());
  const chunks: Uint8Array[] = [];
  for (;;) {
    const result = work.step();
    if (result === 'waiting') await new Promise<void>((resolve) => (wake = resolve));
    else if (result === 'hungry') work.feed(chunksToFeed.shift());
    else if (result instanceof Uint8Array) chunks.push(result);
    else if (result !== 'pending') return { result, chunks, cost: work.cost };
  }
}

test('pieces of a reused buffer become whole chunks, and come back', async () => {
  const sizes = [5, 0, 2.5 * CHUNK_BYTES, 700_000, 1];
  const whole = Buffer.concat(sizes.map((size, index) => Buffer.alloc(size, index)));
  const kind = kindOf({
    async *snapshot() {
      const buffer = new Uint8Array(3 * CHUNK_BYTES);
      for (const [index, size] of sizes.entries()) yield buffer.fill(index).subarray(0, size);
    },
    async restore(chunks) {
      const all = [];
      for await (const chunk of chunks) await settle().then(() => all.push(chunk));
      return Buffer.concat(all);
    },
  });
  const { chunks, cost } = await drive(kind.initial().snapshot);
  expect(chunks.map(({ length }) => length / CHUNK_BYTES)).toEqual([1, 1, 1, whole.length / CHUNK_BYTES - 3]);
  expect(cost).toBe(whole.length);
  const { result } = await drive(kind.restore, chunks);
  expect(result.query((state) => whole.equals(state))).toBe(true);
});

test('the view is captured at once', async () => {
  const held = kindOf({
    async *snapshot({ n }) {
      await settle();
      yield Uint8Array.of(n);
    },
  }).initial();
  const { chunks } = await drive((wake) => {
    const snapshot = held.snapshot(wake);
    held.command((state) => state.n++);
    return snapshot;
  });
  expect(chunks).toEqual([Uint8Array.of(1)]);
});

test('a snapshot is pulled on demand, and ended on cancel even if its cleanup fails', async () => {
  const events: string[] = [];
  const cleanUp = () => Promise.reject(new Error(`cleanup ${events.push('ended')}`));
  const held = kindOf({
    async *snapshot() {
      try {
        while (events.push('pulled')) yield new Uint8Array(CHUNK_BYTES);
      } finally {
        await cleanUp();
      }
    },
  }).initial();
  const snapshot = held.snapshot(() => {});
  await settle();
  expect(snapshot.step()).toBeInstanceOf(Uint8Array);
  await settle();
  expect(events).toEqual(['pulled']);
  expect(snapshot.step()).toBe('waiting');
  snapshot.cancel();
  await settle();
  expect(events).toEqual(['pulled', 'pulled', 'ended']);
});

function fail(): never {
  throw new Error('on purpose');
}

async function* yielding(piece) {
  yield new Uint8Array(1);
  yield piece();
}

test.each([
  ['on purpose', fail],
  ['on purpose', () => yielding(fail)],
  ['on purpose', () => ({ [Symbol.asyncIterator]: () => ({ next: fail }) })],
  ['other than a Uint8Array', () => yielding(() => 'text')],
  ['no async iterable', () => undefined],
])('a step of a snapshot throws "%s"', async (message, snapshot) => {
  await expect(drive(kindOf({ snapshot }).initial().snapshot)).rejects.toThrow(message);
});

test.each([fail, (chunks) => chunks.next().then(fail)])(
  'a step throws what restore throws',
  async (restore) => {
    await expect(drive(kindOf({ restore }).restore, [Uint8Array.of(1)])).rejects.toThrow('on purpose');
  },
);

test('a restore need not read to the end', async () => {
  const kind = kindOf({ restore: async (chunks) => (await chunks.next()).value[0] });
  const { result } = await drive(kind.restore, [Uint8Array.of(7), Uint8Array.of(8)]);
  expect(result.query((state) => state)).toBe(7);
});

test('a cancelled restore sees an error, not an end', async () => {
  let seen;
  const restore = (chunks) => {
    void chunks.next();
    return chunks.next().catch((error) => Promise.reject((seen = error)));
  };
  const restoration = kindOf({ restore }).restore(() => {});
  restoration.cancel();
  await settle();
  expect(seen.code).toBe('ABORTED');
});
