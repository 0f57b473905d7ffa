// The log on real processes and files.
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { connectLog, verifyReceipt } from 'xpaxos';
import { allCaughtUp, filesIn, newCluster, PATIENT, until } from './support.ts';

const MIB = 2 ** 20;
const SMALL_PAGES = { checkpointBytes: 512 * 1024 };
const valueOf = (serial) => `${serial} `.padEnd(1000, '.');

async function runningLog(settings = SMALL_PAGES) {
  const cluster = await newCluster(3);
  cluster.configure(settings);
  await cluster.start(cluster.ids, 'log');
  const connect = async () => {
    const log = await connectLog(cluster.as('client'));
    onTestFinished(() => log.close());
    return log;
  };
  const log = await connect();
  await log.ready(PATIENT);
  return { cluster, log, connect };
}

const fill = (log, count) =>
  Promise.all(Array.from({ length: count }, (_, at) => log.append(valueOf(at), { ...PATIENT, id: at })));

const chunksOf = (cluster, id) =>
  filesIn(cluster.data(id)).filter((path) => /chunks\/[0-9a-f]{64}$/.test(path));

test('a tail gives every record once and in order through kill -9 of each replica in turn', async () => {
  const { cluster, log, connect } = await runningLog();
  const written = new Map();
  let [serial, isWriting] = [0, true];
  const write = async () => {
    while (isWriting) {
      const value = valueOf(serial++);
      written.set((await log.append(value, PATIENT)).index, value);
    }
  };
  const writers = Array.from({ length: 32 }, write);
  const seen = [];
  const tailing = (async () => {
    for await (const { index, value } of (await connect()).tail()) {
      if (value === 'the end') return;
      seen.push([index, value]);
    }
  })();
  for (const id of cluster.ids) {
    await cluster.kill([id]);
    const target = written.size + 1000;
    await until(`the tail to move on without ${id}`, () => seen.length > target);
    await cluster.start([id], 'log');
    await allCaughtUp(log);
  }
  isWriting = false;
  await Promise.all(writers);
  await log.append('the end', PATIENT);
  await tailing;
  expect(seen.length).toBe(serial);
  expect(seen.findIndex(([index, value], at) => index !== at + 1 || value !== written.get(index))).toBe(-1);
});

test('damaged and missing pages come back with no reader, and the repaired replica can stand alone for them', async () => {
  const { cluster, log } = await runningLog();
  const first = await fill(log, 2000);
  await allCaughtUp(log);
  await cluster.replica('r2').kill('SIGTERM');
  const pages = chunksOf(cluster, 'r2').filter((path) => readFileSync(path).includes(valueOf(0).slice(-900)));
  const oldest = pages.filter(
    (path) => readFileSync(path).readDoubleLE(33) < 600 && readFileSync(path)[32] === 1,
  );
  const sound = oldest.map((path) => readFileSync(path));
  expect(oldest.length).toBeGreaterThan(5);
  oldest.forEach((path, at) => (at % 2 ? rmSync(path) : writeFileSync(path, sound[at].with(5000, 0))));
  await cluster.start(['r2'], 'log');
  await until('the pages to be repaired', () =>
    oldest.every(
      (path, at) => statSync(path, { throwIfNoEntry: false }) && readFileSync(path).equals(sound[at]),
    ),
  );
  expect(cluster.logs()).toMatch(/page [0-9a-f]{64} is damaged/);

  await cluster.kill(['r0', 'r1']);
  for (const path of oldest) rmSync(path.replace('/r2/', '/r1/'));
  await cluster.start(['r1'], 'log');
  expect(verifyReceipt(cluster.file, await log.receipt(2, PATIENT)).value).toBe(valueOf(1));
  let count = 0;
  for await (const { value } of log.read(PATIENT)) expect(value).toBe(valueOf(count++));
  expect([count, await fill(log, 2000)]).toEqual([2000, first]);
});

test('a trim gives the disk back with no further write', async () => {
  const { cluster, log } = await runningLog();
  await fill(log, 8000);
  const bytesOf = (id) =>
    chunksOf(cluster, id).reduce(
      (sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  // Pages are written after their records are acknowledged.
  await until('the pages to be written', () => bytesOf('r0') > 7 * MIB);
  await log.trim({ before: 7990 });
  await until('the pages to go', () => cluster.ids.every((id) => bytesOf(id) < 2 * MIB));
  await allCaughtUp(log);
});
