import { expect, test } from 'vitest';
import { Roster } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { newCluster } from '../new-cluster.ts';
import { isOwnRequest } from './guard.ts';
import { overviewOf } from './overview.ts';
import { parseReport } from './report.ts';
import { Timeline } from './timeline.ts';

const roster = new Roster(newCluster(['127.0.0.1:1', '127.0.0.1:2', '127.0.0.1:3']).cluster, nativeCrypto);
const report = (margin, changes = {}) => ({
  role: 'passive',
  ready: true,
  margin: { untilQuorumLoss: margin, untilAnarchy: margin },
  replicas: ['r0', 'r1', 'r2'].map((id) => ({ id, condition: 'ok', delayMs: 1 })),
  faults: [],
  applied: 1,
  lag: { entries: 0 },
  checkpoint: 0,
  totals: { calls: 0 },
  recentViews: [],
  ...changes,
});
const observed = (...reports) => ({ roster, view: 2, reports, faults: [] });

test.each([
  ['GET', '/', {}, true],
  ['GET', '/events', { host: 'localhost:9', 'sec-fetch-site': 'same-origin' }, true],
  ['GET', '/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }, true],
  ['POST', '/replicas/r0/crash', { origin: 'http://127.0.0.1:8' }, true],
  ['GET', '/', { host: 'other.example:8' }, false],
  ['GET', '/', { host: 'localhost.other.example:8' }, false],
  ['GET', '/', { host: undefined }, false],
  ['GET', '/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'iframe' }, false],
  ['GET', '/events', { 'sec-fetch-site': 'same-site' }, false],
  ['GET', '/events', { origin: 'http://other.example' }, false],
  ['POST', '/replicas/r0/crash', {}, false],
  ['POST', '/replicas/r0/crash', { origin: 'null' }, false],
  ['POST', '/replicas/r0/crash', { origin: 'http://127.0.0.1:9' }, false],
])('%s %s with %j is allowed: %s', (method, url, headers, isAllowed) => {
  expect(isOwnRequest({ method, url, headers: { host: '127.0.0.1:8', ...headers } })).toBe(isAllowed);
});

test('a report of another shape is dropped', () => {
  expect(parseReport(JSON.stringify(report(2)))).toEqual(report(2));
  const bad = [
    report(-1),
    report(2, { role: 'king' }),
    report(2, { replicas: null }),
    report(2, { problem: 'x'.repeat(5000) }),
  ];
  for (const json of ['', 'null', ...bad.map((one) => JSON.stringify(one))])
    expect(parseReport(json)).toBeUndefined();
});

test('one replica cannot raise the margin, or make itself the primary', () => {
  const { margin, replicas, verdict } = overviewOf(
    observed(report(9, { role: 'primary' }), report(1), 'down'),
  );
  expect(margin).toEqual({ untilQuorumLoss: 1, untilAnarchy: 1, full: 2 });
  expect(replicas.map(({ role }) => role)).toEqual(['passive', 'primary', 'unreachable']);
  expect(verdict.tone).toBe('warn');
  expect(overviewOf(observed(report(9), 'down', 'down')).verdict.tone).toBe('warn');
  expect(overviewOf(observed('down', 'down', 'down')).verdict.headline).toBe('No replica answers');
});

test('a link is as bad as either end says', () => {
  const seeing = (r0, r1, r2) =>
    report(2, { replicas: Object.entries({ r0, r1, r2 }).map(([id, delayMs]) => ({ id, delayMs })) });
  const { links } = overviewOf(observed(seeing(0, 2, 300), seeing(3, 0, 1), seeing(1, null, 0)));
  expect(links.map(({ state, delayMs }) => [state, delayMs])).toEqual([
    ['ok', 3],
    ['slow', 300],
    ['down', null],
  ]);
});

test('a view is listed once, with who gave each reason, and only if it surely started', () => {
  const left = (view, reason) => ({ time: 5, epoch: 0, view, reason, explanation: reason });
  const reports = [[left(2, 'peer'), left(9, 'made up')], [left(2, 'silent')], [left(2, 'silent')]].map(
    (recentViews) => report(2, { recentViews }),
  );
  const timeline = new Timeline();
  for (const now of [10, 20]) timeline.observe(observed(...reports), now);
  expect(timeline.happenings).toMatchObject([
    { time: 5, title: 'View 2 started: r1 leads r2', details: ['r1 and r2 say: silent.'] },
  ]);
});

test('a view that has left the list does not come back as news', () => {
  const primary = report(2, { recentViews: [{ time: 5, epoch: 0, view: 2, reason: 'peer' }] });
  const timeline = new Timeline();
  timeline.observe({ ...observed(primary, 'down', 'down'), view: 1 }, 0);
  for (let now = 1; now < 120; now++)
    timeline.observe(observed(primary, report(2), now % 2 ? 'down' : report(2)), now);
  expect(timeline.happenings.filter(({ title }) => title.startsWith('View'))).toEqual([]);
});

test('the same fault in the same view of a later epoch is news', () => {
  const timeline = new Timeline();
  for (const epoch of [0, 0, 1]) {
    const faults = [{ replica: 'r0', kind: 'fork', epoch, view: 1, evidence: `of epoch ${epoch}` }];
    timeline.observe({ ...observed('down', 'down', 'down'), faults }, epoch);
  }
  expect(timeline.happenings.map(({ evidence }) => timeline.proofAt(evidence))).toEqual([
    'of epoch 1',
    'of epoch 0',
  ]);
});
