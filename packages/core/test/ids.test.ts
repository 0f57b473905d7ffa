import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IdIndex } from '../src/machine/ids/id-index.ts';
import { keyOf } from '../src/machine/ids/checked-parts.ts';
import { IdTable } from '../src/machine/ids/id-table.ts';
import { decodeResults, encodeResult, ResultKind } from '../src/machine/operations.ts';
import { crypto, finish, MemoryPages } from './fixtures.ts';

const key = (number: number) => keyOf(crypto.hash(String(number)));
const upTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

function indexOf(pages, keys: number[]) {
  const index = new IdIndex(pages, crypto);
  keys.forEach((each, at) => {
    index.add(each, at + 1);
    finish(index.flushIfFull(1));
  });
  return index;
}

function lookUp(index: IdIndex, keys: number[]) {
  const stored = finish(index.findStored([...new Set(keys)]));
  return keys.map((each) =>
    [...(stored.get(each) ?? []), ...(index.findRecent(each) ?? [])].sort((a, b) => a - b),
  );
}

test('the index finds every key, and a lookup reads a few blocks however many there are', () => {
  const pages = new MemoryPages(16 * 1024);
  const keys = upTo(60_000).map(key);
  const index = indexOf(pages, keys);
  expect(lookUp(index, keys)).toEqual(upTo(60_000).map((at) => [at]));
  const costOf = (each: IdIndex, wanted: number[]) => {
    Object.assign(pages, { partBytes: 0, pageReads: 0 });
    const found = lookUp(each, wanted).flat().length;
    return { found, bytes: pages.partBytes / wanted.length, pages: pages.pageReads };
  };
  const absent = upTo(1000).map((at) => key(-at));
  expect(costOf(index, absent)).toMatchObject({ found: 0, pages: 0 });
  expect(costOf(index, absent).bytes).toBeLessThan(200);

  // Without filters: three levels, and a block of 2 KiB in each. Each lookup brings one filter back.
  const restored = new IdIndex(pages, crypto);
  for (const chunk of index.freeze()) restored.restore(chunk);
  const cold = costOf(restored, absent);
  expect(cold).toMatchObject({ found: 0, pages: 1 });
  expect(cold.bytes).toBeLessThanOrEqual(3 * 2048 + 100);
  for (let round = 0; round < restored.hashes.length; round++) lookUp(restored, absent.slice(0, 300));
  expect(costOf(restored, absent).bytes).toBeLessThan(500);
  expect(costOf(restored, keys.slice(0, 2000)).found).toBe(2000);
});

test('keys that a caller ground out to share their first digits, or all of them, are found too', () => {
  const keys = upTo(3000).map((at) => (at % 3 === 0 ? 7 : at));
  const index = indexOf(new MemoryPages(4096), keys);
  expect(lookUp(index, [7, 2999, 3001]).map((found) => found.length)).toEqual([1001, 1, 0]);
});

test('a damaged block is never believed', () => {
  const pages = new MemoryPages(16 * 1024);
  const keys = upTo(5000).map(key);
  const index = indexOf(pages, keys);
  const readParts = pages.readParts.bind(pages);
  pages.readParts = function* (parts) {
    return (yield* readParts(parts)).map((part, at) => (at % 2 ? part!.fill(0) : undefined));
  };
  expect(lookUp(index, keys)).toEqual(upTo(5000).map((at) => [at]));
});

/** Gives what a call is answered with. A fresh one is answered with `result`. */
function call(table: IdTable, now: number, id: string, argument: number, result: number) {
  const once = { id, encoded: Uint8Array.of(argument) };
  const [claim] = finish(table.claimsOf([{ kind: 0, name: 'a', argument, once }]));
  const recalled = table.mayRepeat(claim!) ? finish(table.recall(claim!, now)) : undefined;
  if (recalled) return decodeResults(recalled)[0];
  table.remember(claim!, now, encodeResult([ResultKind.returned, result]));
  return [ResultKind.returned, result];
}

test('the table acts as a map with expiry, and a restored one is the same to the byte', () => {
  const WINDOW = 400;
  const step = fc.record({ wait: fc.nat(3), id: fc.nat(300), argument: fc.nat(1), restores: fc.nat(40) });
  const property = fc.property(fc.array(step, { minLength: 600, maxLength: 900 }), (steps) => {
    const pages = new MemoryPages(256);
    const live = new IdTable(pages, crypto, WINDOW);
    let restored = new IdTable(pages, crypto, WINDOW);
    const model = new Map();
    let now = 0;
    for (const [at, { wait, id, argument, restores }] of steps.entries()) {
      now += wait;
      if (!(now - model.get(id)?.now <= WINDOW)) model.set(id, { now, argument, result: at });
      const first = model.get(id);
      const expected =
        first.argument === argument ? [ResultKind.returned, first.result] : [ResultKind.idConflict];
      for (const table of [live, restored]) {
        expect(call(table, now, String(id), argument, at)).toEqual(expected);
        table.expire(now);
      }
      if (restores > 0) continue;
      const chunks = restored.freeze();
      expect(chunks).toEqual(live.freeze());
      restored = new IdTable(pages, crypto, WINDOW);
      for (const chunk of chunks) restored.restore(chunk);
    }
    live.expire(now + WINDOW + 1);
    expect(live.hashes).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test('a repeat of an old id reads a block of its page, and believes no damaged one', () => {
  const pages = new MemoryPages(64 * 1024);
  const table = new IdTable(pages, crypto, 1000);
  const ids = upTo(3000);
  const repeatAll = () => ids.map((at) => call(table, 0, String((at * 7) % 3000), 0, -1)![1]);
  for (const at of ids) call(table, 0, String((at * 7) % 3000), 0, at);
  expect(repeatAll()).toEqual(ids);
  Object.assign(pages, { partBytes: 0, pageReads: 0, last: undefined });
  expect(repeatAll()).toEqual(ids);
  expect(pages.pageReads).toBe(0);
  expect(pages.partBytes / ids.length).toBeLessThan(8192);

  const readParts = pages.readParts.bind(pages);
  pages.readParts = function* (parts) {
    return (yield* readParts(parts)).map((part) => part!.fill(1));
  };
  expect(repeatAll()).toEqual(ids);
});

test('a repeat does not read the large result that follows its own each time', () => {
  const pages = new MemoryPages(64 * 1024);
  const table = new IdTable(pages, crypto, 1000);
  call(table, 0, 'small', 0, 1);
  for (const id of ['large', 'next page']) call(table, 0, id, 0, new Uint8Array(40_000));
  expect(upTo(100).map(() => call(table, 0, 'small', 0, -1)![1])).toEqual(Array(100).fill(1));
  expect(pages.partBytes / 100).toBeLessThan(100);
});

test('ids that differ only in a lone surrogate are different ids', () => {
  const table = new IdTable(new MemoryPages(4096), crypto, 1000);
  expect(['\ud800', '\ud801'].map((id, at) => call(table, 0, id, 0, at)![1])).toEqual([0, 1]);
});
