import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { crashesDuring, intercept, stall } from './crashes.ts';
import {
  bytes,
  CHUNKS,
  digests,
  expectRefused,
  fill,
  flipped,
  framesOf,
  hashOf,
  LOCK,
  META,
  openLog,
  replayed,
  restore,
  scratch,
  segment,
  SMALL,
  snapshot,
  systemError,
  without,
} from './support.ts';

const segmentsIn = (directory) =>
  readdirSync(directory)
    .filter((name) => name.endsWith('.wal'))
    .sort();

test('whole segments go, never the last, and extents stay valid across a restart', async () => {
  const directory = scratch();
  let log = await openLog(directory, SMALL);
  const { records, extents } = await fill(log, 6);
  await log.dropBefore(0);
  expect(segmentsIn(directory)[0]).toBe(segment(1));
  await Promise.all([2, 3, 1].map((kept) => log.dropBefore(extents[kept].offset)));
  expect(segmentsIn(directory)[0]).toBe(segment(4));
  expect(digests(await log.read(extents.slice(3)))).toEqual(digests(records.slice(3)));
  await expect(log.read([extents[2]])).rejects.toMatchObject({ code: 'INTERNAL' });
  await log.close();

  log = await openLog(directory, { segmentBytes: 8192 });
  expect(log.extents).toEqual(extents.slice(3));
  expect(digests(await log.read(extents.slice(3)))).toEqual(digests(records.slice(3)));
  await log.dropBefore(Infinity);
  await log.close();
  expect(await replayed(directory)).toEqual(digests(records.slice(5)));
});

test('a crash at any call of dropBefore leaves the old log or the new one, and no stray segment', async () => {
  const directory = scratch();
  const writing = await openLog(directory, SMALL);
  const { records, extents } = await fill(writing, 6);
  await writing.dropBefore(extents[1].offset);
  await writing.close();
  const log = await openLog(directory, SMALL);
  const crashes = await crashesDuring(directory, () => log.dropBefore(extents[4].offset));
  await log.close();

  const starts = new Set();
  expect(crashes.length).toBeGreaterThan(8);
  for (const files of crashes) {
    restore(directory, files);
    const after = await openLog(directory, SMALL);
    const start = records.length - after.records.length;
    starts.add(start);
    expect([digests(after.records), after.extents]).toEqual([
      digests(records.slice(start)),
      extents.slice(start),
    ]);
    expect(segmentsIn(directory)[0]).toBe(segment(start + 1));
    await after.dropBefore(extents[5].offset);
    await after.close();
    expect(await replayed(directory)).toEqual(digests(records.slice(5)));
  }
  expect([...starts].sort()).toEqual([1, 4]);
});

test('if the new start cannot be synced, nothing is deleted', async () => {
  const directory = scratch();
  const log = await openLog(directory, SMALL);
  const { records, extents } = await fill(log, 3);
  const stop = intercept((name, proceed) =>
    name === 'sync' ? Promise.reject(systemError('ENOSPC')) : proceed(),
  );
  await expect(log.dropBefore(extents[2].offset)).rejects.toMatchObject({ code: 'STORAGE_FAILED' });
  stop();
  await log.close();
  expect(await replayed(directory)).toEqual(digests(records));
});

test('a read under way finishes, and appends go on meanwhile', async () => {
  const directory = scratch();
  const log = await openLog(directory, SMALL);
  const { records, extents } = await fill(log, 4);
  const { reached, release } = stall('read');
  const reading = log.read(extents);
  await reached;
  const dropping = log.dropBefore(Infinity);
  const later = await fill(log, 10);
  expect(segmentsIn(directory)[0]).toBe(segment(1));
  release();
  expect(digests(await reading)).toEqual(digests(records));
  await dropping;
  await log.close();
  expect(await replayed(directory)).toEqual(digests([records[3], ...later.records]));
});

test('disk use stays flat under appends, reads and drops that overlap', async () => {
  const directory = scratch();
  const log = await openLog(directory, { segmentBytes: 65536 });
  const extents = [];
  const used = [];
  for (let i = 0; i < 150; i++) {
    const old = extents.slice(-4);
    const [appended] = await Promise.all([
      log.append(bytes(15_000, i)),
      log.read(old),
      log.dropBefore(old[1]?.offset ?? 0),
    ]);
    extents.push(...appended);
    const blocks = (name) => statSync(join(directory, name), { throwIfNoEntry: false })?.blocks ?? 0;
    used.push(readdirSync(directory).reduce((sum, name) => sum + blocks(name) * 512, 0));
  }
  await log.close();
  expect(Math.max(...used)).toBeLessThan(4 * 65536);
});

test('a missing first segment, or an old meta file, does not pass for compaction', async () => {
  const directory = scratch();
  const log = await openLog(directory, SMALL);
  const { extents } = await fill(log, 5);
  await log.dropBefore(extents[1].offset);
  const oldMeta = snapshot(directory).get(META);
  await log.dropBefore(extents[2].offset);
  await log.close();
  const files = snapshot(directory);
  await expectRefused(directory, without(files, segment(3)), `${segment(3)} is missing`);
  await expectRefused(directory, new Map(files).set(META, oldMeta), `${segment(2)} is missing`);
  for (let at = 0; at < files.get(META).length; at++) {
    await expectRefused(directory, flipped(files, META, at, at % 8), META);
    await expectRefused(directory, new Map(files).set(META, files.get(META).subarray(0, at)), META);
  }
});

test('a last frame that a compaction relied on is never taken for a torn one', async () => {
  const directory = scratch();
  const log = await openLog(directory, SMALL);
  await fill(log, 1);
  const [{ offset }] = await log.append(bytes(1500));
  await log.dropBefore(offset);
  const crashed = snapshot(directory);
  await log.close();
  await expectRefused(directory, flipped(crashed, segment(2), 100), 'once written whole');
});

test('after compaction, damage to any file is refused or loses no record', async () => {
  const directory = scratch();
  const chunk = bytes(50);
  const number = fc.noBias(fc.nat());
  const damage = fc.record({ kind: fc.constantFrom('flip', 'cut', 'remove'), at: number, bit: fc.nat(7) });
  const seen = new Set();
  const check = async (lengths, pick, damages) => {
    restore(directory, []);
    const log = await openLog(directory, SMALL);
    const { records, extents } = await fill(log, 2);
    for (const length of lengths) {
      records.push(bytes(length, records.length));
      extents.push(...(await log.append(records.at(-1))));
    }
    const first = 1 + (pick % (records.length - 1));
    await Promise.all([log.put(chunk), log.dropBefore(extents[first].offset)]);
    await log.close();
    const files = snapshot(directory);
    const whole = await replayed(directory);
    expect(whole.slice(first - records.length)).toEqual(digests(records.slice(first)));
    expect(files.has(segment(1))).toBe(false);

    for (const [name, content] of without(files, `${CHUNKS}/`)) {
      for (const { kind, at, bit } of damages) {
        const place = at % (framesOf(files).findLast((frame) => frame.name === name)?.end ?? content.length);
        const cut = new Map(files).set(name, content.subarray(0, place));
        restore(
          directory,
          { flip: flipped(files, name, place, bit), cut, remove: without(files, name) }[kind],
        );
        const outcome = await replayed(directory).catch((error) => error.code);
        const harmless = name === LOCK || name.endsWith(hashOf(chunk));
        expect(harmless ? [whole] : [whole, 'DATA_CORRUPT']).toContainEqual(outcome);
        seen.add(`${kind} ${outcome === 'DATA_CORRUPT'}`);
      }
    }
  };
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(3000), { maxLength: 6 }),
      number,
      fc.array(damage, { minLength: 3, maxLength: 3 }),
      check,
    ),
    { seed: 4, numRuns: 25 },
  );
  expect(seen.size).toBe(6);
});
