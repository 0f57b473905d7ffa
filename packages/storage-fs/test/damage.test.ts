import { fstatSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  bytes,
  crashedAfter,
  digests,
  edited,
  expectRefused,
  fileHandle,
  flipped,
  framesOf,
  LOCK,
  META,
  ofNewerVersion,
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

const SECTOR = 512;
const ROOMY = { segmentBytes: 2 ** 20 };
const oneEach = (...lengths) => lengths.map((length, i) => [bytes(length, i)]);
const THREE_SEGMENTS = oneEach(1500, 1500, 1500, 1500, 1500, 100);

async function expectToGoOn(directory, expected) {
  const log = await openLog(directory, SMALL);
  expect(digests(log.records)).toEqual(digests(expected));
  const more = [bytes(1, 'short'), bytes(3500, 'long')];
  for (const record of more) await log.append(record);
  await log.close();
  expect(await replayed(directory)).toEqual(digests([...expected, ...more]));
}

const someFrames = fc
  .array(fc.array(fc.nat(3000), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 6 })
  .map((frames) => frames.map((lengths, i) => lengths.map((length, j) => bytes(length, `${i}.${j}`))));

test('whichever sectors of the last frame are lost, it is dropped whole and cleared', async () => {
  const directory = scratch();
  const losses = fc.array(fc.boolean(), { minLength: 20, maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(someFrames, losses, async (frames, lost) => {
      const files = await crashedAfter(directory, frames);
      const { name, start, end } = framesOf(files).at(-1);
      const torn = edited(files, name, (content) => {
        for (let at = start - (start % SECTOR), i = 0; at < end; at += SECTOR, i++) {
          if (lost[i]) content.fill(0, Math.max(at, start), Math.min(at + SECTOR, end));
        }
      });
      const whole = torn.get(name).equals(files.get(name));
      restore(directory, torn);
      const log = await openLog(directory, SMALL);
      expect(
        snapshot(directory)
          .get(name)
          .subarray(whole ? end : start)
          .some(Boolean),
      ).toBe(false);
      await log.close();
      await expectToGoOn(directory, (whole ? frames : frames.slice(0, -1)).flat());
    }),
    { seed: 2, numRuns: 120 },
  );
});

test('a flipped bit is refused with its file and offset, unless it is in the last frame or past it', async () => {
  const directory = scratch();
  await fc.assert(
    fc.asyncProperty(
      someFrames,
      fc.noBias(fc.nat()),
      fc.noBias(fc.nat()),
      fc.nat(7),
      async (frames, pick, place, bit) => {
        const files = await crashedAfter(directory, frames);
        const stored = framesOf(files);
        const last = stored.at(-1);
        const unused = { name: last.name, start: last.end, end: files.get(last.name).length };
        const fileHeaders = [META, last.name].map((name) => ({ name, start: 0, end: 32 }));
        const targets = [...stored, unused, ...fileHeaders];
        const target = targets[pick % targets.length];
        const damaged = flipped(
          files,
          target.name,
          target.start + (place % (target.end - target.start)),
          bit,
        );
        if (target !== last && target !== unused) {
          return expectRefused(directory, damaged, `${target.name} is damaged at offset ${target.start}:`);
        }
        restore(directory, damaged);
        return expectToGoOn(directory, (target === last ? frames.slice(0, -1) : frames).flat());
      },
    ),
    { seed: 3, numRuns: 200 },
  );
});

test('after a clean close no byte of the last records can change unnoticed, lengths included', async () => {
  const directory = scratch();
  const log = await openLog(directory, SMALL);
  await log.append(bytes(4), bytes(0));
  await log.close();
  const files = snapshot(directory);
  for (let at = 0; at < framesOf(files)[0].end; at++) {
    await expectRefused(directory, flipped(files, segment(1), at, at % 8), segment(1));
  }
});

test('a bad frame is refused even if the one after it is torn', async () => {
  const directory = scratch();
  const files = await crashedAfter(directory, oneEach(600, 1200));
  const [first, second] = framesOf(files);
  const headless = edited(files, second.name, (content) => content.fill(0, second.start, 1024));
  await expectRefused(directory, flipped(headless, first.name, 100), 'offset 32:');
  const tailless = edited(files, second.name, (content) => content.fill(0, 1024));
  await expectRefused(directory, flipped(tailless, first.name, first.start + 12), 'offset 32:');
});

test('the frame after a long blank stretch is found, also across the edge of a read', async () => {
  const directory = scratch();
  for (const length of [256 * 1024 - 40, 256 * 1024 - 50, 700_000]) {
    const files = await crashedAfter(directory, oneEach(length, 10), ROOMY);
    const [{ name, start, end }] = framesOf(files);
    await expectRefused(
      directory,
      edited(files, name, (content) => content.fill(0, start, end)),
      'offset 32:',
    );
  }
});

test('a torn frame that carries a copy of this very log is still only a torn frame', async () => {
  const directory = scratch();
  const log = await openLog(directory, ROOMY);
  await log.append(bytes(100));
  await log.append(Buffer.concat([bytes(1024), snapshot(directory).get(segment(1)).subarray(0, 400)]));
  const files = snapshot(directory);
  await log.close();
  const { name, start } = framesOf(files).at(-1);
  restore(
    directory,
    edited(files, name, (content) => content.fill(0, start, SECTOR)),
  );
  await expectToGoOn(directory, [bytes(100)]);
});

test('a frame from another place or another log is not replayed', async () => {
  const directory = scratch();
  const other = await crashedAfter(directory, oneEach(100, 100));
  const files = await crashedAfter(directory, oneEach(100));
  const [{ name, start, end }] = framesOf(files);
  for (const stale of [files.get(name).subarray(start, end), other.get(name).subarray(end)]) {
    restore(
      directory,
      edited(files, name, (content) => stale.copy(content, end)),
    );
    await expectToGoOn(directory, [bytes(100)]);
  }
});

test.each([META, segment(1), segment(2), segment(3)])(
  '%s missing, cut, blank or foreign is refused',
  async (name) => {
    const directory = scratch();
    const other = await crashedAfter(directory, THREE_SEGMENTS);
    const files = await crashedAfter(directory, THREE_SEGMENTS);
    expect(framesOf(files).at(-1).name).toBe(segment(3));
    await expectRefused(directory, without(files, name), name);
    await expectRefused(
      directory,
      edited(files, name, (content) => content.fill(0)),
      name,
    );
    await expectRefused(directory, new Map(files).set(name, other.get(name)), 'another log');
    const boundaries = framesOf(files)
      .filter((frame) => frame.name === name)
      .map(({ start }) => start);
    for (const size of [0, 10, ...boundaries, files.get(name).length - 1]) {
      const cut = new Map(files).set(name, files.get(name).subarray(0, size));
      await expectRefused(directory, cut, `${name} is damaged at offset ${size}:`);
    }
  },
);

test('a lost seal, or the loss of the only segment, is refused', async () => {
  const directory = scratch();
  const files = await crashedAfter(directory, THREE_SEGMENTS);
  for (const name of [segment(1), segment(2)]) {
    const seal = framesOf(files).findLast((frame) => frame.name === name);
    const unsealed = edited(files, name, (content) => content.fill(0, seal.start));
    await expectRefused(directory, unsealed, `${name} is damaged at offset ${seal.start}:`);
  }
  const single = await crashedAfter(directory, oneEach(10));
  await expectRefused(directory, without(single, segment(1)), `${segment(1)} is missing.`);
});

test.each([LOCK, META, segment(1), segment(3)])('a newer version in %s is refused', async (name) => {
  const directory = scratch();
  const newer = ofNewerVersion(await crashedAfter(directory, THREE_SEGMENTS), name);
  await expectRefused(directory, newer, 'version 2', 'UNSUPPORTED_VERSION');
  await expectRefused(directory, flipped(newer, segment(2), 0), 'version 2', 'UNSUPPORTED_VERSION');
});

test.each([META, segment(1), segment(3)])('a flipped bit in the version of %s is damage', async (name) => {
  const directory = scratch();
  const files = await crashedAfter(directory, THREE_SEGMENTS);
  for (let bit = 0; bit < 32; bit++) {
    await expectRefused(directory, flipped(files, name, 8 + (bit >> 3), bit % 8), name);
  }
});

test('a lock file that is damaged or missing is made again', async () => {
  const directory = scratch();
  const files = await crashedAfter(directory, THREE_SEGMENTS);
  for (const damaged of [flipped(files, LOCK, 8, 1), without(files, LOCK)]) {
    restore(directory, damaged);
    expect(await replayed(directory)).toEqual(digests(THREE_SEGMENTS.flat()));
    expect(snapshot(directory).get(LOCK)).toEqual(files.get(LOCK));
  }
});

test.each([META, segment(1), segment(3)])('EIO from reading %s is damage', async (name) => {
  const directory = scratch();
  await crashedAfter(directory, THREE_SEGMENTS);
  const { ino } = statSync(join(directory, name));
  const { read } = fileHandle;
  vi.spyOn(fileHandle, 'read').mockImplementation(function (...args) {
    return fstatSync(this.fd).ino === ino ? Promise.reject(systemError('EIO')) : read.apply(this, args);
  });
  await expect(openLog(directory)).rejects.toMatchObject({
    code: 'DATA_CORRUPT',
    message: `${join(directory, name)} is damaged at offset 0: the disk cannot read it (EIO).`,
  });
});

test('open syncs every file, and again after rewriting the last frame and clearing a torn one', async () => {
  const directory = scratch();
  const files = await crashedAfter(directory, THREE_SEGMENTS);
  const [kept, torn] = framesOf(files).slice(-2);
  restore(directory, flipped(files, torn.name, torn.end - 1));
  const unsynced = new Set(
    ['.', META, ...[1, 2, 3].map(segment)].map((name) => statSync(join(directory, name)).ino),
  );
  for (const method of ['writev', 'sync', 'datasync']) {
    const real = fileHandle[method];
    vi.spyOn(fileHandle, method).mockImplementation(async function (...args) {
      const result = await real.apply(this, args);
      unsynced[method === 'writev' ? 'add' : 'delete'](fstatSync(this.fd).ino);
      return result;
    });
  }
  const log = await openLog(directory);
  expect([...unsynced]).toEqual([]);
  expect(fileHandle.writev.mock.calls.map(([, position]) => position)).toEqual([kept.start, torn.start]);
  await log.close();
});

test('a crash at any step of creation, roll-over or close keeps all that was acknowledged', async () => {
  const directory = scratch();
  // The fourth is too large for the segment prepared for it, and the second comes before one is prepared.
  const records = oneEach(1500, 3000, 3000, 9000, 100, 3000, 3000).flat();
  const crashes = [];
  let acknowledged = 0;
  const crashHere = () => {
    try {
      crashes.push({ files: snapshot(directory), acknowledged });
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
      crashHere(); // A rename overtook the listing.
    }
  };
  for (const method of ['writev', 'truncate', 'sync', 'datasync']) {
    const real = fileHandle[method];
    vi.spyOn(fileHandle, method).mockImplementation(async function (...args) {
      crashHere();
      // A file's header lies within one sector, so only frames are torn.
      const path = readlinkSync(`/proc/self/fd/${this.fd}`);
      if (method === 'writev' && path.endsWith('.wal')) {
        const [blocks, at] = [Buffer.concat(args[0]), args[1]];
        const content = readFileSync(path);
        const changed = blocks.findIndex((byte, offset) => byte !== content[at + offset]);
        blocks.copy(content, at, 0, changed + 20);
        writeFileSync(path, content, { flag: 'r+' });
        crashHere();
      }
      return real.apply(this, args);
    });
  }
  const log = await openLog(directory, SMALL);
  for (const record of records) {
    await log.append(record);
    acknowledged++;
  }
  await log.close();
  vi.restoreAllMocks();

  expect(crashes.length).toBeGreaterThan(50);
  for (const crash of crashes) {
    restore(directory, crash.files);
    const { length } = await replayed(directory);
    expect([crash.acknowledged, crash.acknowledged + 1]).toContain(length);
    await expectToGoOn(directory, records.slice(0, length));
  }
});
