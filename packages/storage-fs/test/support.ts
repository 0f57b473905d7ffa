import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync, mkdirSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, onTestFinished, vi } from 'vitest';
import { fileStorage } from '../src/index.ts';

export const SMALL = { segmentBytes: 4096 };
export const META = 'xpaxos.meta';
export const LOCK = 'xpaxos.lock';
export const CHUNKS = 'xpaxos.chunks';
export const segment = (index) => `segment-${String(index).padStart(10, '0')}.wal`;

/** Spying on this sees every read, write and sync. */
export const fileHandle = await open(process.execPath).then(async (file) => {
  await file.close();
  return Object.getPrototypeOf(file);
});

export function scratch() {
  const directory = mkdtempSync(join(tmpdir(), 'xpaxos-storage-'));
  onTestFinished(() => {
    vi.restoreAllMocks();
    rmSync(directory, { recursive: true, force: true });
  });
  return directory;
}

export const bytes = (length, seed = 0) =>
  createHash('shake128', { outputLength: length }).update(String(seed)).digest();

/** Short stand-ins for records, which keep comparisons quick and failures readable. */
export const digests = (records) =>
  records.map((record) => `${record.length}:${createHash('sha1').update(record).digest('hex')}`);

const call = (start) =>
  new Promise((resolve, reject) => start((result) => (result instanceof Error ? reject : resolve)(result)));

export const hashOf = (chunk) => createHash('sha256').update(chunk).digest('hex');
export const systemError = (code) => Object.assign(new Error(`${code}: injected`), { code });

export const openLog = (directory, options = {}) => openStorage(fileStorage(directory, options));

export async function openStorage(storage) {
  const records = [];
  const extents = [];
  const { hasSetAside } = await storage.open((record, extent) => {
    records.push(record);
    extents.push(extent);
  });
  const appendParts = (parts) => call((done) => storage.append(parts, done));
  return {
    storage,
    hasSetAside,
    records,
    extents,
    appendParts,
    append: (...whole) => appendParts(whole.map((record) => [record])),
    read: (wanted) => call((done) => storage.read(wanted, done)),
    dropBefore: (offset) => call((done) => storage.dropBefore(offset, done)),
    discard: () => call((done) => storage.discardSetAside(done)),
    put: (chunk, hash = hashOf(chunk)) => call((done) => storage.putChunk(hash, chunk, done)),
    get: (hash) => call((done) => storage.getChunk(hash, done)),
    getParts: (...parts) => call((done) => storage.getChunkParts(parts, done)),
    keep: (...hashes) => call((done) => storage.keepChunks(new Set(hashes), done)),
    close: () => storage.close(),
  };
}

export async function replayed(directory) {
  const log = await openLog(directory, SMALL);
  await log.close();
  return digests(log.records);
}

/** Every file by its relative path. A folder's ends in a slash. */
export const snapshot = (directory) =>
  new Map(
    readdirSync(directory, { recursive: true }).map((name) =>
      statSync(join(directory, name)).isDirectory()
        ? [`${name}/`, Buffer.alloc(0)]
        : [name, readFileSync(join(directory, name))],
    ),
  );

export function edited(files, name, edit) {
  const content = Buffer.from(files.get(name));
  edit(content);
  return new Map(files).set(name, content);
}

export const flipped = (files, name, at, bit = 0) =>
  edited(files, name, (content) => (content[at] ^= 1 << bit));
export const without = (files, ...names) => new Map([...files].filter(([name]) => !names.includes(name)));

export const ofNewerVersion = (files, name) =>
  edited(files, name, (content) => {
    content.writeUInt32LE(2, 8);
    content.writeUInt32LE(crc32(content.subarray(0, 28)), 28);
  });

export async function expectRefused(directory, files, message, code = 'DATA_CORRUPT') {
  restore(directory, files);
  await expect(openLog(directory)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  expect(fingerprint(snapshot(directory))).toEqual(fingerprint(files));
}

/** Appends records that each fill a small segment. */
export async function fill(log, count) {
  const records = Array.from({ length: count }, (_, i) => bytes(3000, i));
  const extents = [];
  for (const record of records) extents.push(...(await log.append(record)));
  return { records, extents };
}

export const fingerprint = (files) => [[...files.keys()].sort(), digests([...files.values()]).sort()];

export function restore(directory, files) {
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory);
  for (const [name, content] of files) {
    const path = join(directory, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (!name.endsWith('/')) writeFileSync(path, content);
  }
}

/** Writes one frame per list of records, and returns the files as a crash after the last would leave them. */
export async function crashedAfter(directory, frames, options = SMALL) {
  restore(directory, []);
  const log = await openLog(directory, options);
  for (const records of frames) await log.append(...records);
  const failing = vi.spyOn(fileHandle, 'writev').mockRejectedValue(new Error('the power is off'));
  await log.close();
  failing.mockRestore();
  return snapshot(directory);
}

/** Every frame in the files, found by the documented layout alone. */
export function framesOf(files) {
  const frames = [];
  for (const name of [...files.keys()].filter((file) => file.endsWith('.wal')).sort()) {
    const content = files.get(name);
    for (let start = 32; start + 28 <= content.length && content.readUInt32LE(start + 8) === start;) {
      const end = start + content.readUInt32LE(start + 12);
      frames.push({ name, start, end });
      start = end;
    }
  }
  return frames;
}
