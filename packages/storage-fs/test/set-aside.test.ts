import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { fileStorage } from '../src/index.ts';
import { crashesDuring } from './crashes.ts';
import {
  bytes,
  CHUNKS,
  digests,
  expectRefused,
  fill,
  fingerprint,
  flipped,
  framesOf,
  hashOf,
  LOCK,
  META,
  ofNewerVersion,
  openLog,
  openStorage,
  replayed,
  restore,
  scratch,
  segment,
  SMALL,
  snapshot,
  without,
} from './support.ts';

const CHUNK = bytes(100);
const CORRUPT = { code: 'DATA_CORRUPT' };
const isOfLog = (name) => name.endsWith('.wal') || name.endsWith(META);
const logsIn = (files) =>
  [...files]
    .filter(([name]) => isOfLog(name))
    .map(([name, content]) => `${basename(name)} ${digests([content])}`);

async function healthy(directory, dropped = 0) {
  const log = await openLog(directory, SMALL);
  const { extents } = await fill(log, 3);
  await Promise.all([log.put(CHUNK), log.dropBefore(extents[dropped].offset)]);
  await log.close();
  return snapshot(directory);
}

async function repaired(directory) {
  const storage = fileStorage(directory, SMALL);
  await expect(openStorage(storage)).rejects.toMatchObject(CORRUPT);
  await storage.setAside();
  return openStorage(storage);
}

test('the log is moved and the chunks stay; it is reported until it is discarded', async () => {
  const directory = scratch();
  const damaged = flipped(await healthy(directory), segment(2), 100);
  restore(directory, damaged);
  let log = await repaired(directory);
  expect([log.hasSetAside, log.records]).toEqual([true, []]);
  expect(fingerprint(snapshot(`${directory}/damaged/log-1`))).toEqual(
    fingerprint(new Map([...damaged].filter(([name]) => isOfLog(name)))),
  );
  expect(await log.get(hashOf(CHUNK))).toEqual(new Uint8Array(CHUNK));
  await log.close();

  restore(directory, without(snapshot(directory), segment(1)));
  log = await repaired(directory);
  expect(readdirSync(`${directory}/damaged`).sort()).toEqual(['log-1', 'log-2']);
  await log.append(bytes(5));
  await log.close();

  log = await openLog(directory);
  expect(log.hasSetAside).toBe(true);
  await Promise.all([log.discard(), log.discard()]);
  await log.close();
  expect(readdirSync(directory)).not.toContain('damaged');
  log = await openLog(directory);
  expect([log.hasSetAside, digests(log.records)]).toEqual([false, digests([bytes(5)])]);
  await log.close();
});

const sealOfFirst = (files) => framesOf(files).findLast(({ name }) => name === segment(1));

test.each([
  // Without the later segments, the first would pass for a whole log with a torn end.
  ['a bad seal', 0, (files) => flipped(files, segment(1), sealOfFirst(files).start)],
  ['a bad record after compaction', 1, (files) => flipped(files, segment(2), 100)],
  ['nothing but segments', 0, (files) => new Map([...files].filter(([name]) => name.endsWith('.wal')))],
])('a crash at any call of setAside gives damage again or an empty log: %s', async (_, dropped, damage) => {
  const directory = scratch();
  const damaged = damage(await healthy(directory, dropped));
  restore(directory, damaged);
  const storage = fileStorage(directory, SMALL);
  await expect(openStorage(storage)).rejects.toMatchObject(CORRUPT);
  const crashes = await crashesDuring(directory, () => storage.setAside());

  const outcomes = new Set();
  expect(crashes.length).toBeGreaterThan(10);
  for (const files of crashes) {
    restore(directory, files);
    const opened = await openLog(directory).catch(() => undefined);
    outcomes.add(opened ? 'empty' : 'damaged');
    const log = opened ?? (await repaired(directory));
    expect([log.hasSetAside, log.records]).toEqual([true, []]);
    await log.close();
    const held = logsIn(files).filter((file) => logsIn(damaged).includes(file));
    expect(logsIn(snapshot(directory))).toEqual(expect.arrayContaining(held));
  }
  expect(outcomes.size).toBe(2);
});

test.each([LOCK, `${CHUNKS}/`, 'damaged/log-1/'])(
  'with only %s left, the directory is not new',
  async (left) => {
    const directory = scratch();
    const files = await healthy(directory);
    restore(directory, [[left, files.get(left)]]);
    const log = await repaired(directory);
    expect([log.hasSetAside, log.records]).toEqual([true, []]);
    await log.close();
  },
);

test.each([LOCK, META, segment(3)])('a newer version in %s is not set aside', async (name) => {
  const directory = scratch();
  const files = without(ofNewerVersion(await healthy(directory), name), segment(1));
  await expectRefused(directory, files, 'version 2', 'UNSUPPORTED_VERSION');
  await expect(fileStorage(directory).setAside()).rejects.toMatchObject({ code: 'UNSUPPORTED_VERSION' });
  expect(fingerprint(snapshot(directory))).toEqual(fingerprint(files));
});

test('a log that is in use is not set aside', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await log.append(bytes(5));
  await expect(fileStorage(directory).setAside()).rejects.toMatchObject({ code: 'DATA_DIR_LOCKED' });
  await expect(log.storage.setAside()).rejects.toMatchObject({ code: 'INTERNAL' });
  await log.close();
  expect(await replayed(directory)).toEqual(digests([bytes(5)]));
});
