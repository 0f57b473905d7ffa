// Compares the log with the two plain ways to write one, on the disk of the temporary directory.
import { randomBytes } from 'node:crypto';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileStorage } from '../src/index.ts';

interface Subject {
  append(record: Buffer): Promise<unknown>;
  close(): Promise<void>;
}
type Start = (directory: string, totalBytes: number) => Promise<Subject>;

const MIB = 2 ** 20;
const ROUNDS = 5;

async function log(directory: string): Promise<Subject> {
  const storage = fileStorage(directory);
  await storage.open(() => undefined);
  return {
    append: (record) =>
      new Promise((resolve, reject) => {
        storage.append([[record]], (result) => (result instanceof Error ? reject(result) : resolve(result)));
      }),
    close: () => storage.close(),
  };
}

async function plainFile(directory: string, zeroBytes: number): Promise<Subject> {
  const file = await open(join(directory, 'file'), 'w');
  const zeros = Buffer.alloc(MIB);
  for (let at = 0; at < zeroBytes; at += MIB) await file.write(zeros, 0, MIB, at);
  await file.datasync();
  return { append: (record) => file.write(record).then(() => file.datasync()), close: () => file.close() };
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? NaN;

/** The median latency in microseconds, and MB/s with the time to start counted in. */
async function measure(start: Start, size: number, count: number): Promise<[number, number]> {
  const directory = await mkdtemp(join(tmpdir(), 'xpaxos-bench-'));
  const record = randomBytes(size);
  const latencies: number[] = [];
  const began = performance.now();
  const subject = await start(directory, size * count);
  while (latencies.length < count) {
    const before = performance.now();
    await subject.append(record);
    latencies.push(performance.now() - before);
  }
  const elapsed = performance.now() - began;
  await subject.close();
  await rm(directory, { recursive: true });
  return [median(latencies) * 1000, (size * count) / elapsed / 1000];
}

const subjects = Object.entries<Start>({
  'growing file': (directory) => plainFile(directory, 0),
  'zero-filled file': plainFile,
  fileStorage: log,
}).map(([name, start]) => ({ name, start, lone: [] as number[], bulk: [] as number[] }));

for (let round = 0; round < ROUNDS; round++) {
  for (const { start, lone, bulk } of subjects) {
    lone.push((await measure(start, 2048, 2000))[0]);
    const three = await Promise.all([1, 2, 3].map(() => measure(start, MIB, 128)));
    bulk.push(Math.min(...three.map(([, speed]) => speed)));
  }
}
console.table(
  subjects.map(({ name, lone, bulk }) => ({
    name,
    'lone 2 KiB, p50 µs': Math.round(median(lone)),
    '1 MiB frames, 3 at once, MB/s each': Math.round(median(bulk)),
  })),
);
