import fs, { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { crashesDuring, intercept, stall } from './crashes.ts';
import {
  bytes,
  CHUNKS,
  flipped,
  hashOf,
  ofNewerVersion,
  openLog,
  restore,
  scratch,
  snapshot,
  systemError,
} from './support.ts';

const [A, B, C] = [1, 2, 3].map((seed) => bytes(40, seed));
const some = (count) => Array.from({ length: count }, (_, i) => bytes(100, `chunk ${i}`));
const stored = (directory) => readdirSync(join(directory, CHUNKS)).sort();
const names = (...chunks) => chunks.map(hashOf).sort();

test('a damaged, newer, cut or misplaced chunk gives undefined, and a put replaces it', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await Promise.all([log.put(A), log.put(B)]);
  const folder = join(directory, CHUNKS);
  const files = snapshot(folder);
  const hash = hashOf(A);
  const damaged = [
    ...Array.from({ length: 32 * 8 }, (_, bit) => flipped(files, hash, bit >> 3, bit % 8).get(hash)),
    ...[0, 31, 32, 71].map((size) => files.get(hash).subarray(0, size)),
    flipped(files, hash, 4095).get(hash),
    ofNewerVersion(files, hash).get(hash),
    files.get(hashOf(B)),
  ];
  for (const content of damaged) {
    writeFileSync(join(folder, hash), content);
    expect(await log.get(hash)).toBeUndefined();
  }
  await log.put(A);
  expect(await log.get(hash)).toEqual(new Uint8Array(A));
  await log.close();
});

test('a bad name and an oversized chunk are refused', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await expect(log.put(A, '../xpaxos.meta')).rejects.toMatchObject({ code: 'INTERNAL' });
  await expect(log.put(Buffer.alloc(2 ** 26 + 1), hashOf(A))).rejects.toMatchObject({ code: 'TOO_LARGE' });
  expect(await log.get('../xpaxos.meta')).toBeUndefined();
  expect(stored(directory)).toEqual([]);
  await log.close();
});

function failOnce(name, code) {
  const restore = () => {
    spy.mockRestore();
    syncBuiltinESMExports();
  };
  const spy = vi.spyOn(fs, name).mockImplementation(() => {
    restore();
    throw systemError(code);
  });
  syncBuiltinESMExports();
  onTestFinished(restore);
}

test('disk errors fail a put and leave no draft; EIO loses a chunk, a shortage does not', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await log.put(A);
  let fault;
  intercept((name, proceed) => (name === fault[0] ? Promise.reject(systemError(fault[1])) : proceed()));
  for (const name of ['open', 'writev', 'rename', 'sync']) {
    fault = [name, 'ENOSPC'];
    await expect(log.put(A)).rejects.toMatchObject({ code: 'STORAGE_FAILED' });
    expect(stored(directory)).toEqual(names(A));
  }
  failOnce('read', 'EIO');
  expect(await log.get(hashOf(A))).toBeUndefined();
  failOnce('openSync', 'EMFILE');
  await expect(log.get(hashOf(A))).rejects.toMatchObject({ code: 'STORAGE_FAILED' });
  await log.close();
});

test('a part is lost to a cut file, a bad name or EIO, but not to a shortage', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await log.put(A);
  truncateSync(join(directory, CHUNKS, hashOf(A)), 32 + 20);
  const [head, tail] = [0, 15].map((offset) => ({ hash: hashOf(A), offset, length: 10 }));
  const outside = { ...head, hash: `../${CHUNKS}/${head.hash}` };
  expect(await log.getParts(tail, outside, head)).toEqual([undefined, undefined, A.subarray(0, 10)]);

  failOnce('readSync', 'EIO');
  expect(await log.getParts(head, head)).toEqual([undefined, A.subarray(0, 10)]);
  failOnce('readSync', 'ENOMEM');
  await expect(log.getParts(head)).rejects.toMatchObject({ code: 'STORAGE_FAILED' });
  await log.close();
});

test('many parts are read in slices, between which other work runs', async () => {
  const log = await openLog(scratch());
  await log.put(A);
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now++);
  const parts = Array.from(A, (_, offset) => ({ hash: hashOf(A), offset, length: 1 }));
  const other = vi.fn();
  setImmediate(other);
  expect(Buffer.concat(await log.getParts(...parts))).toEqual(A);
  expect(other).toHaveBeenCalled();
  await log.close();
});

test('a put writes the file durably, renames it and syncs the folder', async () => {
  const log = await openLog(scratch());
  await log.put(B);
  const calls = [];
  intercept((name, proceed, _, [, flags]) =>
    proceed().finally(() =>
      calls.push(name === 'open' && flags & fs.constants.O_DSYNC ? 'open synced' : name),
    ),
  );
  await log.put(A);
  const writing = process.platform === 'linux' ? ['open synced', 'writev'] : ['open', 'writev', 'datasync'];
  expect(calls).toEqual([...writing, 'rename', 'sync']);
  await log.close();
});

test('a crash at any call of a put keeps the chunk that it replaces, and open clears the draft', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await log.put(A);
  const crashes = await crashesDuring(directory, () => log.put(A));
  await log.close();
  expect(crashes.length).toBeGreaterThan(2);
  for (const files of crashes) {
    restore(directory, files);
    const after = await openLog(directory);
    expect([await after.get(hashOf(A)), stored(directory)]).toEqual([new Uint8Array(A), names(A)]);
    await after.close();
  }
});

test('a put is not undone by a removal that had already begun', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await log.put(A);
  const { reached, release } = stall('unlink');
  const keeping = log.keep();
  await reached;
  const putting = log.put(A);
  await log.put(B);
  release();
  await Promise.all([keeping, putting]);
  expect(stored(directory)).toEqual(names(A, B));
  await log.close();
});

test('chunks and deletions of all storages make two calls at once, and appends do not wait for them', async () => {
  const logs = [await openLog(scratch()), await openLog(scratch())];
  await Promise.all(logs.flatMap((log) => some(10).map((chunk) => log.put(chunk))));
  let [running, most] = [0, 0];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  intercept(async (name, proceed, target) => {
    most = Math.max(most, ++running);
    if (String(target).includes(CHUNKS)) await released;
    return proceed().finally(() => running--);
  });
  const work = logs.flatMap((log) => [
    log.keep(),
    ...[A, B, C].flatMap((chunk) => [log.put(chunk), log.get(hashOf(chunk))]),
  ]);
  try {
    await vi.waitUntil(() => running >= 2);
    await logs[0].append(A);
    expect(most).toBe(3);
    most = 0;
  } finally {
    release();
  }
  await Promise.all(work);
  expect(most).toBe(2);
  await Promise.all(logs.map((log) => log.close()));
});
