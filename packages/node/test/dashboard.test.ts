import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { decodeMessage, encodeMessage } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { webSocketTransport } from '@xpaxos/transport-ws';
import { newPage } from '../../browser/test/chromium.ts';
import { startNode } from '../../examples/src/harness/processes.ts';
import { tapped } from '../src/demo/tap.ts';
import { CLI, embed, newCluster, until } from './support.ts';

const SOON = { timeout: 30_000, interval: 25 };
const MARKUP = '<b id="injected">bold</b>';

async function open(page, command) {
  const url = await until('the page to be served', () => {
    if (!command.running) throw new Error(command.output.stderr);
    return /Open (\S+)/.exec(command.output.stdout)?.[1];
  });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (asked) => asked.url().startsWith(url) || problems.push(asked.url()));
  await page.goto(url);
  return { url, problems, shown: (selector) => expect.poll(() => page.textContent(selector), SOON) };
}

async function statusOf(url, options) {
  const [response] = await once(request(url, options).end(), 'response');
  return response.resume().statusCode;
}

const childrenOf = ({ pid }) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];

async function playTheDemo(page) {
  const demo = startNode([CLI, 'demo', '--ui']);
  onTestFinished(() => demo.kill('SIGTERM'));
  const { url, problems, shown } = await open(page, demo);
  const press = (name) => page.getByRole('button', { name }).click();
  const withRole = (role) => page.locator(`.card[data-role=${role}]`).getAttribute('data-key');

  await shown('#headline').toBe('Serving');
  const foreign = { method: 'POST', headers: { origin: 'http://other.example' } };
  expect(await statusOf(`${url}replicas/r0/crash`, foreign)).toBe(403);
  const liar = await withRole('primary');
  await press(`Corrupt ${liar}`);
  await shown('#happenings').toContain(`${liar} is proven faulty: divergence`);
  await shown('#happenings').toMatch(/View \d+ started.*members got different results/s);
  await shown('#rate').toMatch(/^[1-9]/);
  const evidence = await page
    .getByRole('link', { name: 'Download the evidence' })
    .first()
    .getAttribute('href');
  expect(await (await fetch(url + evidence)).text()).toMatch(/^[0-9a-f]{200,}$/);

  const [crashed, cut] = [await withRole('primary'), await withRole('follower')];
  await press(`Partition ${cut}`);
  await press(`Crash ${crashed}`);
  await shown(`.card[data-key=${crashed}] .role`).toBe('unreachable');
  await shown(`.card[data-key=${cut}] .note`).toContain('has no quorum');
  await shown('#headline').toBe('In anarchy');
  await page.setViewportSize({ width: 320, height: 640 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);

  for (const id of [crashed, cut, liar]) await press(`Bring back ${id}`);
  await shown('#headline').toBe('Serving');
  expect([await page.textContent('#problem'), problems]).toEqual(['', []]);

  const children = childrenOf(demo);
  const directory = /run in (\S+),/.exec(demo.output.stdout)[1];
  expect([children.length, existsSync(directory)]).toEqual([3, true]);
  expect(await demo.kill('SIGINT')).toMatchObject({ code: 0, stderr: '' });
  expect([directory, ...children.map((pid) => `/proc/${pid}`)].filter(existsSync)).toEqual([]);
  await shown('#headline').toBe('The dashboard has stopped');
}

/** A transport that puts markup into every text of its replica's figures. */
function withMarkup(transport) {
  const forged = (frame) => {
    const message = decodeMessage(frame, nativeCrypto);
    if (message.type !== 'metrics') return frame;
    const recentViews = [{ time: 1, epoch: 0, view: 1, reason: MARKUP, explanation: MARKUP }];
    const report = JSON.stringify({ ...JSON.parse(message.report), problem: MARKUP, recentViews });
    return encodeMessage({ ...message, report });
  };
  return tapped(transport, { sending: (frame) => [forged(frame)] });
}

async function watchALiar(page) {
  const cluster = await newCluster(1);
  const replica = await embed(cluster, 'r0', { transport: withMarkup(webSocketTransport({})) });
  await replica.ready();
  // A slow no-op is sent twice, and a read waits for both.
  await replica.queries.value();
  const { applied } = await replica.metrics();
  const { key } = cluster.as('client');
  const dashboard = cluster.node(CLI, 'dashboard', '--cluster', cluster.file, '--key', key);
  const { url, problems, shown } = await open(page, dashboard);

  await shown('.card .note').toBe(MARKUP);
  await shown('#happenings .details').toBe(`r0 says: ${MARKUP}.`);
  expect([await page.locator('#injected').count(), await page.getByRole('button').count(), problems]).toEqual(
    [0, 0, []],
  );
  expect((await replica.metrics()).applied).toBe(applied);
  expect([
    await statusOf(url, { headers: { host: 'other.example' } }),
    await statusOf(`${url}replicas/r0/crash`, { method: 'POST', headers: { origin: new URL(url).origin } }),
  ]).toEqual([403, 404]);
  expect((await dashboard.kill('SIGTERM')).code).toBe(0);
}

test('the replicas of a demo that is killed remove its keys and data', async () => {
  const demo = startNode([CLI, 'demo']);
  onTestFinished(() => demo.kill('SIGTERM'));
  const directory = await until('the demo to run', () => /run in (\S+),/.exec(demo.output.stdout)?.[1]);
  await demo.kill('SIGKILL');
  await expect.poll(() => existsSync(directory), SOON).toBe(false);
});

test('Ctrl-C while the demo starts is no failure', async () => {
  const demo = startNode([CLI, 'demo']);
  onTestFinished(() => demo.kill('SIGTERM'));
  const child = await until('its first process', () => childrenOf(demo)[0]);
  // Stopped, it cannot collect the child, whose id therefore stays valid.
  void demo.kill('SIGSTOP');
  void demo.kill('SIGINT');
  if (childrenOf(demo).includes(child)) process.kill(Number(child), 'SIGINT');
  expect(await demo.kill('SIGCONT')).toMatchObject({ code: 0, stderr: '' });
});

// Both mostly wait, so they share a browser and their time.
test("the demo shows each fault and cleans up; a dashboard writes nothing, and keeps a liar's text as text", async ({
  skip,
}) => {
  const page = await newPage(skip);
  await Promise.all([playTheDemo(page), watchALiar(await page.context().browser().newPage())]);
});
