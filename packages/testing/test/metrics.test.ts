import { readFileSync } from 'node:fs';
import { setImmediate as turn } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { connect, openReplica, prometheusText } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { LOG_EVENTS } from '@xpaxos/core';
import { decodeMessage, encodeMessage } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { counter } from '@xpaxos/examples';

// One cluster goes through all of these in order, on a clock that the test moves.
const cluster = memoryCluster({ checkpointBytes: 16 * 1024 });
const replicas = {};
const logged = [];
const faults = { syncMs: {}, clockMs: {}, deaf: [], error: {} };
let client;
let probes = 0;

function tapped(id, transport) {
  const received = (events, link, frame) => {
    const message = decodeMessage(frame, nativeCrypto);
    if (message.type === 'probe') probes++;
    if (faults.deaf.includes(id) && faults.deaf.includes(`r${link.replica}`)) return;
    if (message.type !== 'probe-answer') return events.received(link, frame);
    events.received(
      link,
      encodeMessage({ ...message, time: message.time + (faults.clockMs[`r${link.replica}`] ?? 0) }),
    );
  };
  const passOn = (events) =>
    Object.fromEntries(
      ['opened', 'drained', 'closed', 'unreachable'].map((name) => [name, events[name].bind(events)]),
    );
  return {
    start: (options, events) =>
      transport.start(options, { ...passOn(events), received: received.bind(null, events) }),
    update: (members) => transport.update(members),
    close: () => transport.close(),
  };
}

async function open(id) {
  const { transport, storage, ...options } = cluster.replica(id);
  const append = storage.append.bind(storage);
  storage.append = (records, done) =>
    faults.syncMs[id] ? setTimeout(append, faults.syncMs[id], records, done) : append(records, done);
  const add = (state, amount) => (state.value += amount) + (faults.error[id] ?? 0);
  replicas[id] = await openReplica({
    ...options,
    storage,
    transport: tapped(id, transport),
    machine: { ...counter, commands: { add } },
    logger: { ...console, entry: (entry) => logged.push(entry) },
  });
}

async function pass(ms, step = 50) {
  for (let passed = 0; passed < ms; passed += step) {
    for (let turns = 0; turns < 40; turns++) await turn();
    vi.advanceTimersByTime(step);
  }
}

async function settled(promise) {
  let isDone = false;
  promise.finally(() => (isDone = true)).catch(() => {});
  while (!isDone) await pass(50);
  return promise;
}

const metricsOf = (id) => settled(replicas[id].metrics());
const conditions = ({ replicas }) => replicas.map(({ condition }) => condition);
const margin = (untilQuorumLoss, untilAnarchy) => ({ untilQuorumLoss, untilAnarchy });

beforeAll(async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  for (const id of cluster.ids) await open(id);
  client = await connect(cluster.client('admin'));
  await settled(client.ready());
});

afterAll(async () => {
  await settled(Promise.all([client, ...Object.values(replicas)].map((handle) => handle.close())));
  vi.useRealTimers();
});

test('nothing is probed until the figures are read, and the first reading is whole', async () => {
  await pass(6000);
  expect(probes).toBe(0);
  const metrics = await metricsOf('r0');
  expect(metrics).toMatchObject({ id: 'r0', role: 'primary', view: 1, ready: true, margin: margin(2, 2) });
  expect(conditions(metrics)).toEqual(['ok', 'ok', 'ok']);
  await pass(2000);
  expect((await metricsOf('r0')).applied).toBe(metrics.applied);
});

test('calls, reads, syncs and checkpoints are counted', async () => {
  const before = await metricsOf('r0');
  for (let round = 0; round < 20; round++)
    await settled(Promise.all([1, 2, 3].map((n) => client.commands.add(n))));
  await settled(client.queries.value());
  const { totals, syncs, checkpoint, lag } = await metricsOf('r0');
  expect(totals).toMatchObject({
    calls: before.totals.calls + 60,
    entries: before.totals.entries + 20,
    reads: 1,
  });
  expect(syncs.count).toBeGreaterThanOrEqual(before.syncs.count + 20);
  expect(Math.min(totals.checkpoints, checkpoint)).toBeGreaterThan(0);
  expect(lag).toEqual({ entries: 0, ms: 0 });
});

test('a call that is sent again counts once', async () => {
  const { totals } = await metricsOf('r0');
  faults.syncMs.r1 = 600;
  await settled(client.commands.add(1));
  faults.syncMs.r1 = 0;
  await pass(60_000);
  expect((await metricsOf('r0')).totals).toMatchObject({
    entries: totals.entries + 2,
    calls: totals.calls + 1,
  });
});

test('a disk that is slower than delta, and a clock that is off, each cost one fault', async () => {
  faults.syncMs.r1 = 400;
  await settled(client.commands.add(1));
  await pass(1100);
  const slow = await metricsOf('r2');
  expect([conditions(slow), slow.margin]).toEqual([['ok', 'slow', 'ok'], margin(1, 1)]);
  expect(slow.replicas[1].delayMs).toBeGreaterThanOrEqual(400);

  faults.syncMs = {};
  await pass(12_000);
  faults.clockMs.r0 = 6000;
  await pass(1100);
  const skewed = await metricsOf('r2');
  expect([conditions(skewed), skewed.margin]).toEqual([['skewed', 'ok', 'ok'], margin(1, 1)]);
  faults.clockMs = {};
});

test('a broken link between two others lowers the margin of the replica that reaches both', async () => {
  faults.deaf = ['r1', 'r2'];
  await pass(7000);
  const metrics = await metricsOf('r0');
  expect([conditions(metrics), metrics.margin]).toEqual([['ok', 'ok', 'ok'], margin(1, 1)]);
  faults.deaf = [];
  cluster.cut('r2');
  cluster.mend('r2');
  await pass(6000);
  expect((await metricsOf('r0')).margin).toEqual(margin(2, 2));
});

test('a primary that is cut off is not ready, and its follower says why the view changed', async () => {
  cluster.cut('r0');
  await pass(2000);
  expect(await metricsOf('r0')).toMatchObject({
    ready: false,
    problem: expect.stringContaining('cannot reach r1, r2'),
    margin: margin(0, 1),
  });
  expect(await metricsOf('r1')).toMatchObject({
    ready: true,
    margin: margin(1, 1),
    viewChanges: { disconnected: 1, silent: 0 },
    recentViews: [
      { view: 2, group: ['r1', 'r2'], reason: 'disconnected', explanation: 'r0 is not connected' },
    ],
  });
  expect((await metricsOf('r2')).viewChanges.peer).toBe(1);
  const fields = { epoch: 0, view: 1, reason: 'disconnected', about: 'r0' };
  expect(logged).toContainEqual({ level: 'info', event: 'view_left', message: expect.any(String), fields });
  cluster.mend('r0');
  await pass(4000);
});

test('a proven liar and one more fault are anarchy, and a pardon gives the margin back', async () => {
  const liar = (await settled(client.status())).primary;
  const [witness, other] = cluster.ids.filter((id) => id !== liar);
  faults.error[liar] = 1000;
  const adding = client.commands.add(1);
  await settled(adding);
  faults.error = {};
  await settled(replicas[liar].close());
  await open(liar);
  await pass(4000);
  const proven = await metricsOf(witness);
  expect(proven).toMatchObject({ faults: [{ replica: liar, kind: 'divergence' }], margin: margin(2, 1) });
  expect(prometheusText(proven)).toContain(
    `\nxpaxos_proven_fault{replica="${witness}",peer="${liar}",kind="divergence"} 1\n`,
  );
  // What it replayed at its start is no new work.
  expect((await metricsOf(liar)).totals.calls).toBeLessThan(5);

  cluster.cut(other);
  await pass(2000);
  expect((await metricsOf(witness)).margin).toEqual(margin(1, 0));
  cluster.mend(other);
  await pass(2000);
  await settled(client.pardon(liar));
  await pass(2000);
  expect((await metricsOf(witness)).margin).toEqual(margin(2, 2));
});

test('the text format has whole histograms and escaped labels', async () => {
  const metrics = await metricsOf('r0');
  const text = prometheusText({ ...metrics, id: 'a"\\\n' });
  const sample = String.raw`xpaxos_\w+\{replica="a\\"\\\\\\n"(,\w+="[\w.+-]+")*\} -?[\d.e-]+`;
  expect(text).toMatch(new RegExp(String.raw`^(# HELP (\w+) .+\n# TYPE \2 \w+\n(${sample}\n)*)+$`));
  const buckets = [...text.matchAll(/^xpaxos_sync_duration_seconds_bucket.* (\d+)$/gm)].map(
    ([, count]) => +count,
  );
  expect(buckets).toEqual(buckets.toSorted((a, b) => a - b));
  expect(buckets.at(-1)).toBe(metrics.syncs.count);
});

test('the manual has each metric, event and alert, and alerts use only metrics that exist', async () => {
  const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
  const [manual, alerts] = [read('docs/operating.md'), read('deploy/alerts.yml')];
  const all = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
  const names = all(prometheusText(await metricsOf('r0')), /^# TYPE (\w+)/gm);
  expect(all(manual, /^\| `(xpaxos_\w+)/gm)).toEqual(names);
  expect(names).toEqual(expect.arrayContaining(all(alerts, /(xpaxos_\w+?)(?:_bucket)?\b/g)));
  expect(all(manual, /^### (Xpaxos\w+)/gm)).toEqual(all(alerts, /alert: (\w+)/g));
  expect(all(alerts, /operating.md#(\w+)/g)).toEqual(all(alerts.toLowerCase(), /alert: (\w+)/g));
  expect(Object.keys(LOG_EVENTS).filter((event) => !manual.includes(`\`${event}\``))).toEqual([]);
});

test('probes end five minutes after the last reading, and five more on peers', async () => {
  for (let second = 0; second < 620; second++) await pass(1000, 1000);
  const before = probes;
  await pass(12_000, 1000);
  expect(probes).toBe(before);
});
