// Moves 1 GiB of chunks beside a stream of small appends, and compares puts with one plain synced file.
import { randomBytes } from 'node:crypto';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileStorage } from '../src/index.ts';

const chunk = randomBytes(2 ** 20);
const hashes = Array.from({ length: 1024 }, () => randomBytes(32).toString('hex'));
const AT_ONCE = 8;

const directory = await mkdtemp(join(tmpdir(), 'xpaxos-bench-'));
const storage = fileStorage(join(directory, 'data'));
await storage.open(() => undefined);

function call(start: (done: (result: unknown) => void) => void): Promise<unknown> {
  return new Promise((resolve, reject) => {
    start((result) => (result instanceof Error ? reject(result) : resolve(result)));
  });
}

async function forEachHash(use: (hash: string) => Promise<unknown>): Promise<void> {
  const queue = hashes.values();
  const work = async (): Promise<void> => {
    for (const hash of queue) await use(hash);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function plainFile(): Promise<void> {
  const file = await open(join(directory, 'plain'), 'w');
  for (let left = hashes.length; left > 0; left--) await file.write(chunk).then(() => file.datasync());
  await file.close();
}

async function measure(work: () => Promise<unknown>, bytes: number): Promise<Record<string, number>> {
  const began = performance.now();
  const latencies: number[] = [];
  let elapsed = 0;
  const working = work().then(() => (elapsed = performance.now() - began));
  while (elapsed === 0) {
    const before = performance.now();
    await call((done) => storage.append([[chunk.subarray(0, 2048)]], done));
    latencies.push(performance.now() - before);
  }
  await working;
  latencies.sort((a, b) => a - b);
  const at = (share: number): number =>
    Math.round(1000 * (latencies[Math.floor(share * (latencies.length - 1))] ?? NaN));
  return { 'MB/s': Math.round(bytes / elapsed / 1000), 'append p50 µs': at(0.5), p99: at(0.99), max: at(1) };
}

const total = hashes.length * chunk.length;
console.table({
  idle: await measure(() => setTimeout(1000), 0),
  'plain file': await measure(plainFile, total),
  putChunk: await measure(
    () => forEachHash((hash) => call((done) => storage.putChunk(hash, chunk, done))),
    total,
  ),
  getChunk: await measure(() => forEachHash((hash) => call((done) => storage.getChunk(hash, done))), total),
  keepChunks: await measure(() => call((done) => storage.keepChunks(new Set(), done)), total),
});
await storage.close();
await rm(directory, { recursive: true });
