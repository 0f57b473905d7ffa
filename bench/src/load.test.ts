import { afterEach, expect, test, vi } from 'vitest';
import { Ledger } from './ledger.ts';
import { runLoad } from './load.ts';

const load = { payload: new Uint8Array(10), concurrency: 4, seconds: 30, maxOperations: 100 };

function counter({ step = () => 1, totals = (count) => ({ operations: count, bytes: 10 * count }) } = {}) {
  let [calls, count] = [0, 0];
  return { write: async () => (count += step(++calls)), applied: async () => totals(count) };
}

afterEach(() => vi.useRealTimers());

test('throughput and percentiles follow the clock, with as many writes outstanding as asked', async () => {
  vi.useFakeTimers();
  const target = counter();
  let calls = 0;
  // Each of the four writers meets 49 writes of 1 ms and then one of 51 ms.
  const write = () => {
    const ms = Math.floor(calls++ / 4) % 50 === 49 ? 51 : 1;
    return new Promise((resolve) => setTimeout(() => resolve(target.write()), ms));
  };
  const run = runLoad({ ...target, write }, new Ledger(), { ...load, seconds: 1, maxOperations: Infinity });
  await vi.advanceTimersByTimeAsync(1000);
  expect(await run).toEqual({
    operations: 2000,
    seconds: 1,
    perSecond: 2000,
    p50Ms: 1,
    p99Ms: expect.closeTo(51, 1),
  });
});

test('a run stops at its limit, and one ledger spans the runs on a cluster', async () => {
  const [target, ledger] = [counter(), new Ledger()];
  await runLoad(target, ledger, load);
  expect((await runLoad(target, ledger, { ...load, maxOperations: 70_000 })).operations).toBe(70_000);
  expect([ledger.operations, ledger.bytes]).toEqual([70_100, 701_000]);
});

test.each([
  ['applied twice', { step: (call) => (call === 50 ? 2 : 1) }, /at position 101, but 100 were sent/],
  ['acknowledged and not applied', { step: (call) => (call === 50 ? 0 : 1) }, /Two writes .* position 49/],
  ['lost later', { totals: (count) => ({ operations: count - 1 }) }, /100 writes .* but 99 were applied/],
  ['cut short', { totals: (count) => ({ operations: count, bytes: 999 }) }, /1000 bytes .* but 999/],
])('a write that is %s fails the run', async (_, fault, message) => {
  await expect(runLoad(counter(fault), new Ledger(), load)).rejects.toThrow(message);
});

test('a write that is never acknowledged fails the run', async () => {
  vi.useFakeTimers();
  const run = runLoad({ write: () => new Promise(() => undefined) }, new Ledger(), load);
  await Promise.all([
    expect(run).rejects.toThrow('Not every write was acknowledged'),
    vi.runAllTimersAsync(),
  ]);
});

test('acknowledgements without positions are still checked against the count', async () => {
  const target = (applied) => ({
    write: async () => undefined,
    applied: async () => ({ operations: applied }),
  });
  expect((await runLoad(target(100), new Ledger(), load)).operations).toBe(100);
  await expect(runLoad(target(101), new Ledger(), load)).rejects.toThrow('but 101 were applied');
});

test('an open loop charges a stall to every write that fell due in it, which a closed loop hides', async () => {
  vi.useFakeTimers();
  const measure = async (rate) => {
    const target = counter();
    let calls = 0;
    const write = () =>
      new Promise((resolve) => setTimeout(() => resolve(target.write()), ++calls === 10 ? 500 : 1));
    const settings = { ...load, concurrency: 1, rate, seconds: 1, maxOperations: Infinity };
    const run = runLoad({ ...target, write }, new Ledger(), settings);
    await vi.advanceTimersByTimeAsync(1000);
    return run;
  };
  expect(await measure(undefined)).toMatchObject({ p50Ms: 1, p99Ms: 1 });
  // The writes held back are 9 ms less late each: 500, 491 and so on, for 56 of the 100.
  expect(await measure(100)).toMatchObject({
    operations: 100,
    p50Ms: expect.closeTo(50, 0),
    p99Ms: expect.closeTo(491, 0),
  });
});
