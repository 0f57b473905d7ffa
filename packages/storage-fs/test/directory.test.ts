import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, fstatSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fileStorage } from '../src/index.ts';
import {
  bytes,
  CHUNKS,
  digests,
  fileHandle,
  LOCK,
  META,
  openLog,
  replayed,
  scratch,
  segment,
} from './support.ts';

const CHILD = ['--import', 'tsx', fileURLToPath(new URL('child.ts', import.meta.url))];
const badConfig = (message) => ({ code: 'BAD_CONFIG', message: expect.stringMatching(message) });

test('a new directory is private, and synced along with every parent that changed', async () => {
  const root = scratch();
  const directory = join(root, 'a', 'data');
  const synced = [];
  const { sync } = fileHandle;
  vi.spyOn(fileHandle, 'sync').mockImplementation(function () {
    synced.push(fstatSync(this.fd).ino);
    return sync.call(this);
  });
  await replayed(directory);
  const [first, meta, lock, chunks] = [segment(1), META, LOCK, CHUNKS].map((name) => join(directory, name));
  expect(synced).toEqual(
    [join(root, 'a'), root, first, directory, meta, directory, directory, chunks].map(
      (path) => statSync(path).ino,
    ),
  );
  const modes = [directory, chunks, meta, lock, first].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600, 0o600]);
});

test('another process holds the lock until kill -9, which loses nothing that it acknowledged', async () => {
  const directory = scratch();
  for (let round = 0; round < 3; round++) {
    const child = spawn(process.execPath, [...CHILD, directory], { stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    let output = '';
    child.stdout.on('data', (data) => (output += data));
    await vi.waitUntil(() => output.split('\n').length > 30, { timeout: 30_000, interval: 5 });
    await expect(openLog(directory)).rejects.toMatchObject({ code: 'DATA_DIR_LOCKED' });
    child.kill('SIGKILL');
    await once(child, 'close');
    const acknowledged = Number(output.trim().split('\n').at(-1));
    const records = await replayed(directory);
    expect([acknowledged, acknowledged + 1]).toContain(records.length);
    expect(records).toEqual(digests(records.map((_, i) => Buffer.alloc(1500, `${i},`))));
  }
});

test('what replay throws passes through unchanged, and the lock is released', async () => {
  const directory = scratch();
  const log = await openLog(directory);
  await log.append(bytes(5));
  await log.close();
  const thrown = Object.assign(new Error('from the caller'), { code: 'EACCES' });
  const opening = fileStorage(directory).open(() => {
    throw thrown;
  });
  await expect(opening).rejects.toBe(thrown);
  expect(await replayed(directory)).toEqual(digests([bytes(5)]));
});

test('a directory of something else is refused and left as it was', async () => {
  const directory = scratch();
  writeFileSync(join(directory, 'notes.txt'), 'mine');
  await expect(openLog(directory)).rejects.toMatchObject(badConfig(/notes\.txt.*empty or new/));
  expect(readdirSync(directory)).toEqual(['notes.txt']);
});

test('a folder that is merely named like ours does not make a data directory', async () => {
  const directory = scratch();
  mkdirSync(join(directory, 'damaged', 'photos'), { recursive: true });
  await expect(openLog(directory)).rejects.toMatchObject(badConfig(/damaged.*empty or new/));
});

test('lost+found and .DS_Store do not count', async () => {
  const directory = scratch();
  mkdirSync(join(directory, 'lost+found'));
  writeFileSync(join(directory, '.DS_Store'), '');
  expect(await replayed(directory)).toEqual([]);
});

test('a file, a path under a file and a broken link are refused', async () => {
  const file = join(scratch(), 'file');
  writeFileSync(file, '');
  symlinkSync(`${file}-gone`, `${file}-link`);
  await expect(openLog(file)).rejects.toMatchObject(badConfig(/is a file/));
  await expect(openLog(join(file, 'data'))).rejects.toMatchObject(badConfig(/is a file/));
  await expect(openLog(`${file}-link`)).rejects.toMatchObject(badConfig(/broken link/));
});

test('a directory without write permission is refused', () => {
  const directory = scratch();
  chmodSync(directory, 0o555);
  const output = execFileSync(process.execPath, [...CHILD, directory, 'unprivileged'], { encoding: 'utf8' });
  expect(output).toMatch(/^BAD_CONFIG .*permission was denied/);
  expect(readdirSync(directory)).toEqual([]);
});

test.each([[''], [undefined], ['a\0b'], ['data', { segmentBytes: 100 }], ['data', { segmentBytes: NaN }]])(
  'fileStorage(%j, %j) is refused',
  (directory, options = {}) => {
    expect(() => fileStorage(directory, options)).toThrow(expect.objectContaining({ code: 'BAD_CONFIG' }));
  },
);
