// The log's API, on replicas in this process.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test, vi } from 'vitest';
import { connect, connectLog, defineMachine, openLog, verifyReceipt } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { allCaughtUp, closing, overriding, replicaFor } from './support.ts';

const SMALL_PAGES = { checkpointBytes: 64 * 1024 };
const upTo = (to, from = 1) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
const valueAt = (index) => ({ index, text: 'x'.repeat(200) });

async function start(settings = {}) {
  const cluster = memoryCluster({ ...SMALL_PAGES, ...settings });
  const open = (id) => closing(openLog(cluster.replica(id)));
  const replicas = await Promise.all(cluster.ids.map(open));
  const remote = await closing(connectLog(cluster.client()));
  await remote.ready();
  return { cluster, open, replicas, remote };
}

const fill = (log, to, from = 1) => Promise.all(upTo(to, from).map((index) => log.append(valueAt(index))));

async function take(records, count = Infinity) {
  const taken = [];
  for await (const record of records) if (taken.push(record) === count) break;
  return taken;
}

const indexesOf = async (records, count?) => (await take(records, count)).map(({ index }) => index);

describe.each(['remote', 'the primary', 'a passive replica'])('through %s', (where) => {
  const logOf = ({ remote, replicas }) =>
    where === 'remote' ? remote : replicas[where === 'the primary' ? 0 : 2];

  test('indexes are dense, and a range comes back whole', async () => {
    const log = logOf(await start());
    expect([await log.firstIndex(), await log.lastIndex(), await take(log.read())]).toEqual([1, 0, []]);
    const appending = fill(log, 3000);
    // Not awaited, and it still comes after them.
    const records = await take(log.read());
    expect(records.map(({ value }) => value)).toEqual(upTo(3000).map(valueAt));
    expect(await appending).toEqual(records.map(({ index, time }) => ({ index, time })));
    expect(await indexesOf(log.read({ from: 777, to: 1234 }))).toEqual(upTo(1234, 777));
    expect(await indexesOf(log.read({ from: 2999, to: 5000 }))).toEqual([2999, 3000]);
    expect(await indexesOf(log.read({ after: records[2997].cursor, consistency: 'local' }))).toEqual([
      2999, 3000,
    ]);
    expect([await take(log.read({ from: 3001 })), await take(log.read({ from: 9, to: 8 }))]).toEqual([
      [],
      [],
    ]);
  });

  test('a tail joins history to live records, and goes on from a cursor', async () => {
    const started = await start();
    const log = logOf(started);
    await fill(started.remote, 500);
    const tailing = take(log.tail({ from: 1 }), 1000);
    const ahead = indexesOf(log.tail({ from: 990 }), 11);
    for (let from = 501; from <= 1000; from += 50) await fill(started.remote, from + 49, from);
    const records = await tailing;
    expect(records.map(({ value }) => value)).toEqual(upTo(1000).map(valueAt));
    expect(await ahead).toEqual(upTo(1000, 990));
    expect(await indexesOf(log.tail({ after: records[299].cursor }), 2)).toEqual([301, 302]);
    const next = indexesOf(log.tail({ after: records[999].cursor }), 1);
    await log.append('live');
    expect(await next).toEqual([1001]);
  });

  test('a trimmed index gives COMPACTED with the first that is held, also to a reader that fell behind', async () => {
    const log = logOf(await start());
    await fill(log, 6000);
    const [before, at] = await take(log.read({ from: 5498, to: 5499 }));
    const slow = log.tail();
    await slow.next();
    await log.trim({ before: 5500 });
    const compacted = {
      code: 'COMPACTED',
      details: { firstIndex: 5500 },
      message: expect.stringContaining('5500'),
    };
    await expect(take(slow)).rejects.toMatchObject(compacted);
    await expect(take(log.tail({ from: 5499 }))).rejects.toMatchObject(compacted);
    await expect(take(log.read({ from: 1, to: 2 }))).rejects.toMatchObject(compacted);
    await expect(take(log.tail({ after: before.cursor }))).rejects.toMatchObject(compacted);
    await expect(log.receipt(5499)).rejects.toMatchObject(compacted);
    expect(await indexesOf(log.tail({ after: at.cursor }), 1)).toEqual([5500]);
    expect(await indexesOf(log.read())).toEqual(upTo(6000, 5500));
    await expect(log.trim({ before: 6002 })).rejects.toMatchObject({ code: 'OUT_OF_RANGE' });
    await log.trim({ before: 6001 });
    expect([await take(log.read()), (await log.append('next')).index]).toEqual([[], 6001]);
  });

  test('a cursor of another log gives HISTORY_CHANGED, whether or not its index exists here', async () => {
    const other = (await start()).remote;
    await fill(other, 20);
    const cursors = (await take(other.read())).map(({ cursor }) => cursor);
    await sleep(2);
    const log = logOf(await start());
    await fill(log, 10);
    for (const after of [cursors[4], cursors[15]])
      await expect(take(log.tail({ after }))).rejects.toMatchObject({ code: 'HISTORY_CHANGED' });
  });

  test('a cursor is still checked once its record is the last that was trimmed', async () => {
    const other = (await start()).remote;
    await fill(other, 45);
    const foreign = await take(other.read());
    await sleep(2);
    const log = logOf(await start());
    await fill(log, 45);
    const own = await take(log.read());
    // Within a page, at the end of one, and at the end of the log.
    for (const last of upTo(45, 25)) {
      await log.trim({ before: last + 1 });
      const [mine, theirs] = [own, foreign].map((records) => ({ after: records[last - 1].cursor }));
      expect(await take(log.read(mine))).toHaveLength(45 - last);
      await expect(take(log.read(theirs))).rejects.toMatchObject({ code: 'HISTORY_CHANGED' });
    }
  });

  test('a waiting tail ends on its signal, on return and on close', async () => {
    const log = logOf(await start());
    const stop = new AbortController();
    const tails = [log.tail({ signal: stop.signal }), log.tail(), log.tail()];
    const ends = Promise.allSettled(tails.map((tail) => tail.next()));
    await log.ready();
    stop.abort();
    await tails[1].return();
    await log.close();
    expect((await ends).map((end) => end.reason?.code ?? end.value.done)).toEqual([
      'ABORTED',
      true,
      'CLOSED',
    ]);
  });
});

test('a reader stops at the next record once its handle is closed', async () => {
  const { remote } = await start();
  await fill(remote, 500);
  const tail = remote.tail();
  await tail.next();
  await remote.close();
  await expect(tail.next()).rejects.toMatchObject({ code: 'CLOSED' });
});

test('readers that are dropped halfway are collected', async () => {
  const { remote } = await start({ checkpointBytes: 8 * 2 ** 20 });
  await fill(remote, 5000);
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const heldMiB = () => {
    collect();
    return process.memoryUsage().heapUsed / 2 ** 20;
  };
  const before = heldMiB();
  for (let count = 0; count < 100; count++) await remote.read().next();
  // Each has a page's 4,500 records in hand, which take half a megabyte.
  expect(heldMiB() - before).toBeLessThan(15);
});

test('thousands of readers can share one client', async () => {
  const { remote } = await start();
  await fill(remote, 2000);
  const reading = upTo(2000).map((from) => indexesOf(remote.read({ from, to: from })));
  expect((await Promise.all(reading)).flat()).toEqual(upTo(2000));
});

test('of conditional appends that race, one wins', async () => {
  const { replicas, remote } = await start();
  const racing = [...replicas, remote].map((log, at) => log.append(at, { ifLastIndex: 0 }));
  const failures = (await Promise.allSettled(racing)).flatMap(({ reason }) => reason ?? []);
  const conflict = { code: 'CONFLICT', outcome: 'not-applied', details: { lastIndex: 1 } };
  expect(failures).toMatchObject([conflict, conflict, conflict]);
  const again = () => remote.append('b', { ifLastIndex: 1, id: 'b' });
  expect(await again()).toEqual(await again());
  expect(await remote.lastIndex()).toBe(2);
});

test('a receipt proves one record offline, and nothing once it is altered', async () => {
  const { cluster, remote, replicas } = await start();
  await fill(remote, 1000);
  const records = await take(remote.read());
  const receipts = await Promise.all([remote.receipt(1), replicas[2].receipt(500), remote.receipt(1000)]);
  await expect(remote.receipt(1001)).rejects.toMatchObject({ code: 'OUT_OF_RANGE' });
  await Promise.all(replicas.map((replica) => replica.close()));
  expect(receipts.map((receipt) => verifyReceipt(cluster.cluster, `${receipt}\r\n`))).toEqual(
    [0, 499, 999].map((at) => records[at]),
  );
  const [receipt] = receipts;
  expect(receipt.length).toBeLessThan(3000);
  for (let at = 0; at < receipt.length; at += 7) {
    const altered = receipt.slice(0, at) + (receipt[at] === '1' ? '2' : '1') + receipt.slice(at + 1);
    expect(() => verifyReceipt(cluster.cluster, altered), `digit ${at}`).toThrow(/receipt|format/);
  }
  expect(() => verifyReceipt(memoryCluster().cluster, receipt)).toThrow(/another cluster/);
  expect(() => verifyReceipt(cluster.cluster, undefined)).toThrow(/not a receipt/);
});

test('a receipt can be had while the primary is lost', async () => {
  const { cluster, remote } = await start();
  await fill(remote, 100);
  cluster.cut('r0');
  expect(verifyReceipt(cluster.cluster, await remote.receipt(3)).value).toEqual(valueAt(3));
});

test('a receipt comes after the appends that were made before it', async () => {
  const { cluster, remote } = await start();
  const [, receipt] = await Promise.all([fill(remote, 300), remote.receipt(300)]);
  expect(verifyReceipt(cluster.cluster, receipt).index).toBe(300);
});

test('a reader with no start is not failed by a trim that overtakes its first page', async () => {
  const { cluster, remote } = await start();
  await fill(remote, 1000);
  const { transport, ...options } = cluster.client();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const held = [];
  const begin = transport.start.bind(transport);
  transport.start = (settings, events) => {
    const opened = (link) => {
      const send = link.send.bind(link);
      const isForPage = (frame) => Buffer.from(frame).includes('want-page');
      link.send = (frame) => (isForPage(frame) ? held.push(released.then(() => send(frame))) : send(frame));
      events.opened(link);
    };
    return begin(settings, overriding(events, { opened }));
  };
  const reading = indexesOf((await closing(connectLog({ ...options, transport }))).read());
  await vi.waitUntil(() => held.length > 0);
  await remote.trim({ before: 900 });
  await allCaughtUp(remote);
  release();
  expect(await reading).toEqual(upTo(1000, 900));
});

test('the largest record comes back, and has a receipt', async () => {
  const { cluster, remote } = await start({ maxOperationBytes: 40_000, windowBytes: 56_384 });
  const value = 'x'.repeat(39_985);
  await expect(remote.append(`${value}xxx`)).rejects.toMatchObject({ code: 'TOO_LARGE' });
  await remote.append(value);
  expect(await take(remote.read())).toMatchObject([{ value }]);
  expect(verifyReceipt(cluster.cluster, await remote.receipt(1)).value).toBe(value);
});

test('retain keeps the newest bytes, and lets old records go without a further write', async () => {
  const bySize = (await start({ retain: { bytes: 100_000 } })).remote;
  await fill(bySize, 3000);
  // A record takes 230 bytes or a few more.
  expect((await take(bySize.read())).length).toSatisfy((held) => held >= 425 && held <= 490);
  const byAge = (await start({ retain: { ms: 1000 } })).remote;
  await fill(byAge, 10);
  await vi.waitUntil(async () => (await byAge.firstIndex()) === 11, { timeout: 10_000 });
  await expect(take(byAge.tail({ from: 10 }))).rejects.toMatchObject({ code: 'COMPACTED' });
  expect((await byAge.append('fresh')).index).toBe(11);
});

test('records and ids reach a wiped replica, and outlast a restart of all', async () => {
  const { cluster, open, replicas, remote } = await start();
  const once = (log) => Promise.all(upTo(4000).map((id) => log.append(valueAt(id), { id })));
  const first = await once(remote);
  for (const [at, id] of cluster.ids.entries()) {
    await replicas[at].close();
    cluster.wipe(id);
    replicas[at] = await open(id);
    await replicas[at].ready();
    await allCaughtUp(remote);
  }
  await Promise.all(replicas.map((replica) => replica.close()));
  const [reopened] = await Promise.all(cluster.ids.map(open));
  expect(await once(reopened)).toEqual(first);
  expect((await take(reopened.read())).map(({ value }) => value)).toEqual(upTo(4000).map(valueAt));
});

test('a log and a machine are not taken for each other', async () => {
  const machine = defineMachine({
    name: 'log',
    initial: () => ({}),
    commands: {},
    queries: { lastIndex: () => 7 },
  });
  const cluster = memoryCluster({ replicas: 1 });
  await replicaFor({ ...cluster.replica('r0'), machine });
  const log = await closing(connectLog(cluster.client()));
  for (const call of [() => log.lastIndex(), () => log.append(1), () => take(log.tail())])
    await expect(call()).rejects.toMatchObject({ code: 'MACHINE_MISMATCH' });
  const client = await closing(connect((await start()).cluster.client()));
  await expect(client.commands.trim('all')).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
});

test.each([
  [(log) => log.tail({ from: 0 }), /"from" must be a whole number from 1/],
  [(log) => log.tail({ after: 5 }), /"after" must be the "cursor"/],
  [(log) => log.tail({ from: 1, after: '1:1:1' }), /not both/],
  [(log) => log.tail({ to: 3 }), /no option "to"/],
  [(log) => log.read({ to: '3' }), /"to" must be/],
  [(log) => log.append(1, { ifLastIndex: NaN }), /"ifLastIndex" must be/],
  [(log) => log.append(1, { id: '' }), /"id" must be/],
  [(log) => log.append(1, 'id'), /"options" must be an object/],
  [(log) => log.trim(), /"before" must be/],
  [(log) => log.receipt('1'), /"index" must be/],
])('%s is refused before it is sent', async (misuse, message) => {
  const log = await closing(connectLog(memoryCluster().client()));
  await expect(async () => misuse(log)).rejects.toMatchObject({
    code: 'BAD_CONFIG',
    message: expect.stringMatching(message),
  });
});

test('calls of next that overlap get the records in their order, and return ends those that wait', async () => {
  const { remote } = await start();
  await fill(remote, 100);
  const records = remote.tail();
  const steps = upTo(102).map(() => records.next());
  const given = await Promise.all(steps.slice(0, 100));
  expect(given.map(({ value }) => value.index)).toEqual(upTo(100));
  await records.return!();
  expect((await Promise.all(steps.slice(100))).map(({ done }) => done)).toEqual([true, true]);
});

test.each([
  ['deepest', (depth) => upTo(depth).reduce((inner) => [inner], 0), 63],
  ['largest', (length) => new Array(length).fill(0), 2 ** 20 - 5],
])('the %s value that append takes comes back in every way', async (_, valueOf, most) => {
  const { cluster, remote } = await start({ replicas: 1 });
  await expect(remote.append(valueOf(most + 1))).rejects.toMatchObject({ code: 'UNSUPPORTED_VALUE' });
  const { index } = await remote.append(valueOf(most));
  const records = [
    ...(await take(remote.read())),
    verifyReceipt(cluster.cluster, await remote.receipt(index)),
    await (await closing(connect(cluster.client()))).queries.record(index),
  ];
  const text = JSON.stringify(valueOf(most));
  expect(records.map(({ value }) => JSON.stringify(value) === text)).toEqual([true, true, true]);
});
