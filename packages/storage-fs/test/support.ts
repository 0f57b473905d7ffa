import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync, mkdirSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { fileStorage } from '../src/index.ts';

export const SMALL = { segmentBytes: 4096 };
export const META = 'xpaxos.meta';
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

export async function openLog(directory, options = {}) {
  const storage = fileStorage(directory, options);
  const records = [];
  const extents = [];
  await storage.open((record, extent) => {
    records.push(record);
    extents.push(extent);
  });
  const appendParts = (parts) => call((done) => storage.append(parts, done));
  return {
    storage,
    records,
    extents,
    appendParts,
    append: (...whole) => appendParts(whole.map((record) => [record])),
    read: (wanted) => call((done) => storage.read(wanted, done)),
    close: () => storage.close(),
  };
}

export async function replayed(directory) {
  const log = await openLog(directory, SMALL);
  await log.close();
  return digests(log.records);
}

export const snapshot = (directory) =>
  new Map(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name))]));

export const fingerprint = (files) => [[...files.keys()].sort(), digests([...files.values()]).sort()];

export function restore(directory, files) {
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory);
  for (const [name, content] of files) writeFileSync(join(directory, name), content);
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
