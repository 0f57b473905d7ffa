import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Archive } from '../src/machine/archive.ts';
import { PageNeeded } from '../src/machine/pages.ts';
import { crypto, finish, MemoryPages } from './fixtures.ts';

const PAGE = 512;

function recordOf(archive: Archive, pages: MemoryPages, index: number) {
  try {
    return archive.record(index);
  } catch (error) {
    if (!(error instanceof PageNeeded)) throw error;
    finish(pages.read(error.hash));
    return archive.record(index);
  }
}

test('it keeps all that retention and trims ask for, little more, and restores to the byte', () => {
  const retention = fc.record(
    { bytes: fc.integer({ min: 1024, max: 9000 }), ms: fc.integer({ min: 100, max: 900 }) },
    { requiredKeys: [] },
  );
  const step = fc.record({
    wait: fc.oneof({ weight: 9, arbitrary: fc.nat(9) }, fc.nat(300)),
    length: fc.oneof({ weight: 9, arbitrary: fc.nat(60) }, fc.nat(2 * PAGE)),
    action: fc.nat(30),
    share: fc.nat(4),
  });
  const property = fc.property(
    retention,
    fc.array(step, { minLength: 100, maxLength: 300 }),
    (retain, steps) => {
      const { bytes = Infinity, ms = Infinity } = retain;
      const pages = new MemoryPages(PAGE);
      const live = new Archive(pages, retain);
      let restored = new Archive(pages, retain);
      const model: { index: number; time: number; bytes: Uint8Array }[] = [];
      let [time, trimmed] = [0, 1];
      for (const { wait, length, action, share } of steps) {
        time += wait;
        const record = { index: model.length + 1, time, bytes: new Uint8Array(length).fill(model.length) };
        if (action === 0) trimmed = Math.max(trimmed, 1 + Math.floor((model.length * share) / 4));
        else if (action > 2) model.push(record);
        for (const archive of [live, restored]) {
          if (action > 2) expect(archive.append(time, record.bytes)).toBe(record.index);
          archive.trim(Math.max(trimmed, archive.firstAt(time)));
        }
        const sizeFrom = (index) =>
          model.slice(index - 1).reduce((sum, each) => sum + each.bytes.length + 12, 0);
        const [gone, oldest] = [model[live.first - 2], model[live.first - 1]];
        // A page's header counts too, and a page may hold a single record.
        const headers = 9 * (live.hashes.length + 1);
        if (live.first > trimmed)
          expect(time - gone!.time > ms || sizeFrom(live.first) + headers >= bytes).toBe(true);
        if (oldest) expect(time - oldest.time).toBeLessThanOrEqual((9 / 8) * ms);
        if (oldest) expect(sizeFrom(live.first + 1)).toBeLessThanOrEqual((9 / 8) * bytes);
        if (action !== 1) continue;
        const chunks = [...restored.freeze()];
        expect(chunks).toEqual([...live.freeze()]);
        restored = new Archive(pages, retain);
        for (const chunk of chunks) restored.restore(chunk, crypto);
      }
      const held = model.slice(restored.first - 1);
      expect(restored.last).toBe(model.length);
      expect(held.map(({ index }) => recordOf(restored, pages, index))).toEqual(held);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('finding a record reads one page', () => {
  const pages = new MemoryPages(PAGE);
  const archive = new Archive(pages, {});
  for (let count = 0; count < 20_000; count++) archive.append(count, new Uint8Array(100));
  expect([1, 9999, 19_990].map((index) => recordOf(archive, pages, index).time)).toEqual([0, 9998, 19_989]);
  expect(pages.pageReads).toBe(3);
});
