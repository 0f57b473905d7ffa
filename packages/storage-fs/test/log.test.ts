import { constants, readdirSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { fileStorage } from '../src/index.ts';
import { intercept } from './crashes.ts';
import {
  bytes,
  digests,
  fileHandle,
  fill,
  hashOf,
  openLog,
  replayed,
  restore,
  scratch,
  segment,
  SMALL,
  systemError,
} from './support.ts';

const onLinux = test.runIf(process.platform === 'linux');

test('records come back from read and from replay, with the same extents, across restarts', async () => {
  const directory = scratch();
  const part = fc.oneof(fc.constant(0), fc.nat(100), fc.nat(5000));
  const frame = fc.array(fc.array(part, { maxLength: 3 }), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(frame, { maxLength: 12 }), { minLength: 2, maxLength: 3 }),
      async (runs) => {
        restore(directory, []);
        const records = [];
        const extents = [];
        for (const frames of runs) {
          const log = await openLog(directory, SMALL);
          expect(digests(log.records)).toEqual(digests(records));
          expect(log.extents).toEqual(extents);
          for (const lengths of frames) {
            const parts = lengths.map((record) => record.map((length) => bytes(length, records.length)));
            extents.push(...(await log.appendParts(parts)));
            records.push(...parts.map((record) => Buffer.concat(record)));
          }
          expect(digests(await log.read(extents))).toEqual(digests(records));
          expect(digests(await log.read(extents.toReversed()))).toEqual(digests(records).reverse());
          await log.close();
        }
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('a frame of 30 MiB, and one of 5,000 parts, are stored whole', async () => {
  const directory = scratch();
  const many = Array.from({ length: 5000 }, (_, i) => bytes(9, i));
  const records = [bytes(600_000), bytes(30 * 2 ** 20), Buffer.concat(many)];
  const log = await openLog(directory);
  const extents = [
    ...(await log.append(records[0])),
    ...(await log.append(records[1])),
    ...(await log.appendParts([many])),
  ];
  expect(digests(await log.read(extents))).toEqual(digests(records));
  await log.close();
  expect(await replayed(directory)).toEqual(digests(records));
});

onLinux('an append is one synced write of whole blocks, past the page cache', async () => {
  const log = await openLog(scratch());
  const writev = vi.spyOn(fileHandle, 'writev');
  const part = bytes(2048);
  await log.append(part);
  expect(writev).toHaveBeenCalledOnce();
  expect([writev.mock.calls[0][0][0].length, writev.mock.calls[0][1]]).toEqual([4096, 0]);
  const [, flags] = /flags:\s+(\d+)/.exec(
    readFileSync(`/proc/self/fdinfo/${writev.mock.contexts[0].fd}`, 'utf8'),
  );
  const wanted = constants.O_DSYNC | constants.O_DIRECT;
  expect(parseInt(flags, 8) & wanted).toBe(wanted);
  await log.close();
});

onLinux.each(['open', 'writev'])(
  'where %s refuses direct writes, they go through the cache',
  async (refusing) => {
    const directory = scratch();
    const isDirect = (flags) => (flags & constants.O_DIRECT) !== 0;
    const flagsOf = ({ fd }) =>
      parseInt(/flags:\s+(\d+)/.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))[1], 8);
    let refusals = 0;
    intercept((name, proceed, target, [, flags]) => {
      if (name !== refusing || !isDirect(name === 'open' ? flags : flagsOf(target))) return proceed();
      refusals++;
      throw systemError('EINVAL');
    });
    const log = await openLog(directory, SMALL);
    const { records } = await fill(log, 3);
    await log.put(records[0]);
    expect(await log.get(hashOf(records[0]))).toEqual(new Uint8Array(records[0]));
    await log.close();
    expect(refusals).toBeGreaterThan(3);
    expect(await replayed(directory)).toEqual(digests(records));
  },
);

test('appends that end on, before and after the edge of a block or a write come back', async () => {
  const directory = scratch();
  const ends = [4095, 8192, 12_289, 2 ** 21 + 12_288, 2 ** 22 + 12_287, 3 * 2 ** 22];
  const records = ends.map((end, at) => bytes(end - (ends[at - 1] ?? 32) - 36, at));
  for (const some of [records.slice(0, 3), records.slice(3)]) {
    const log = await openLog(directory);
    for (const record of some) await log.append(record);
    await log.close();
  }
  expect(await replayed(directory)).toEqual(digests(records));
});

test('on macOS an append waits for fdatasync, and fails with it', async () => {
  const directory = scratch();
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  vi.resetModules();
  const storage = (await import('../src/index.ts')).fileStorage(directory);
  await storage.open(() => {});
  vi.spyOn(fileHandle, 'datasync').mockRejectedValueOnce(new Error('EIO'));
  const result = await new Promise((done) => storage.append([[bytes(10)]], done));
  expect(result).toMatchObject({ code: 'STORAGE_FAILED' });
  await storage.close();
});

test('zeros are written ahead of a run of small frames, but not among large ones', async () => {
  const log = await openLog(scratch());
  const writev = vi.spyOn(fileHandle, 'writev');
  const padded = () => writev.mock.calls.filter(([parts]) => parts.at(-1).length > 200_000).length;
  for (let i = 0; i < 20; i++) await log.append(bytes(i % 4 === 3 ? 40_000 : 300));
  expect(padded()).toBe(0);
  for (let i = 0; i < 50; i++) await log.append(bytes(2048));
  expect(padded()).toBe(1);
  await log.close();
});

test('neighbours are fetched in one read, in either order', async () => {
  const log = await openLog(scratch());
  const extents = [];
  for (let i = 0; i < 100; i++) extents.push((await log.append(bytes(1000, i), bytes(300)))[0]);
  const read = vi.spyOn(fileHandle, 'read');
  await log.read(extents);
  await log.read(extents.toReversed());
  expect(read).toHaveBeenCalledTimes(2);
  await log.close();
});

onLinux('reads of many segments at once keep few files open, and close leaves none', async () => {
  const directory = scratch();
  const openFiles = () =>
    readdirSync('/proc/self/fd').filter((fd) => {
      try {
        return readlinkSync(`/proc/self/fd/${fd}`).startsWith(directory);
      } catch {
        return false;
      }
    }).length;
  const log = await openLog(directory, SMALL);
  const extents = [];
  for (let i = 0; i < 40; i++) extents.push(...(await log.append(bytes(3000, i))));
  const counts = await Promise.all(extents.map((extent) => log.read([extent]).then(openFiles)));
  expect(Math.max(...counts)).toBeLessThanOrEqual(4);
  await log.close();
  expect(openFiles()).toBe(0);
});

test('read notices damage done since open, and refuses an extent outside the log', async () => {
  const directory = scratch();
  const log = await openLog(directory, SMALL);
  const [first] = await log.append(bytes(3000, 1));
  const [second] = await log.append(bytes(3000, 2));
  const path = join(directory, segment(1));
  const content = readFileSync(path);
  content[1000] ^= 1;
  writeFileSync(path, content);
  rmSync(join(directory, segment(2)));
  const [third, fourth] = await log.append(bytes(1000, 3), bytes(1000, 4));
  const lengths = async (...extents) => (await log.read(extents)).map((record) => record?.length);
  expect(await lengths(first, second, third)).toEqual([undefined, undefined, 1000]);
  vi.spyOn(fileHandle, 'read')
    .mockRejectedValueOnce(systemError('EIO'))
    .mockRejectedValueOnce(systemError('EIO'));
  expect(await lengths(third, fourth)).toEqual([undefined, 1000]);
  await expect(log.read([{ offset: 1e9, length: 1 }])).rejects.toMatchObject({ code: 'INTERNAL' });
  await log.close();
});

test('close waits for calls under way; later calls get CLOSED, never synchronously', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  const extents = await log.append(bytes(10));
  const done = vi.fn();
  log.storage.append([[bytes(20)]], done);
  log.storage.read(extents, done);
  const closing = log.close();
  const late = vi.fn();
  log.storage.append([[bytes(30)]], late);
  log.storage.read([], late);
  expect(late).not.toHaveBeenCalled();
  await closing;
  expect(done.mock.calls.map(([result]) => result.length)).toEqual([1, 1]);
  expect(late.mock.calls.map(([error]) => error.code)).toEqual(['CLOSED', 'CLOSED']);
  expect(await replayed(directory)).toEqual(digests([bytes(10), bytes(20)]));
});

test('close during open releases the lock, and the same storage opens again', async () => {
  const storage = fileStorage(scratch());
  await Promise.all([storage.open(() => {}), storage.close()]);
  await expect(storage.open(() => {})).resolves.toEqual({ hasSetAside: false });
  await storage.close();
});

test('overlapping and oversized appends are refused and harm nothing', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  const first = log.append(bytes(10));
  await expect(log.append(bytes(20))).rejects.toMatchObject({ code: 'INTERNAL' });
  await first;
  await expect(log.appendParts([Array(1025).fill(bytes(2 ** 20))])).rejects.toMatchObject({
    code: 'TOO_LARGE',
  });
  await log.close();
  expect(await replayed(directory)).toEqual(digests([bytes(10)]));
});

test.each([
  ['EIO', () => Promise.reject(systemError('EIO')), /EIO.*I\/O error/],
  ['ENOSPC', () => Promise.reject(systemError('ENOSPC')), /ENOSPC.*disk is full/],
  ['a short write', () => Promise.resolve({ bytesWritten: 7 }), /only 7 of .*ENOSPC/],
])('%s gives STORAGE_FAILED, and nothing is written after it', async (_, fault, message) => {
  const directory = scratch();
  const log = await openLog(directory);
  await log.append(bytes(10));
  const writev = vi.spyOn(fileHandle, 'writev').mockImplementationOnce(fault);
  const failure = { code: 'STORAGE_FAILED', outcome: 'unknown', message: expect.stringMatching(message) };
  await expect(log.append(bytes(20))).rejects.toMatchObject(failure);
  await expect(log.append(bytes(30))).rejects.toMatchObject(failure);
  await expect(log.put(bytes(30))).rejects.toMatchObject(failure);
  await expect(log.dropBefore(0)).rejects.toMatchObject(failure);
  await log.close();
  expect(writev).toHaveBeenCalledOnce();
  expect(await replayed(directory)).toEqual(digests([bytes(10)]));
});

test('a failure to prepare the next segment fails the append that needs it', async () => {
  const directory = scratch();
  const log = await openLog(directory, SMALL);
  vi.spyOn(fileHandle, 'sync').mockRejectedValueOnce(systemError('EIO'));
  await log.append(bytes(3000));
  await expect(log.append(bytes(3000))).rejects.toMatchObject({ code: 'STORAGE_FAILED' });
  await log.close();
  expect(await replayed(directory)).toEqual(digests([bytes(3000)]));
});

test('segments start small and grow', async () => {
  const directory = scratch();
  const log = await openLog(directory, { segmentBytes: 8 * 2 ** 20 });
  expect(statSync(join(directory, segment(1))).blocks * 512).toBeLessThan(65536);
  for (let i = 0; i < 12; i++) await log.append(bytes(500_000));
  await log.close();
  expect([1, 2, 3].map((index) => statSync(join(directory, segment(index))).size / 2 ** 20)).toEqual([
    1, 4, 8,
  ]);
});
