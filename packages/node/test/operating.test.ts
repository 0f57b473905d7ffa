import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { EXIT } from '../src/cli/exit-codes.ts';
import { CLI, newCluster, until } from './support.ts';

const UNIT = fileURLToPath(new URL('../../../deploy/xpaxos@.service', import.meta.url));
const unit = readFileSync(UNIT, 'utf8').replaceAll('\\\n', '');
const jsonLines = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

test('the unit passes systemd-analyze, and no restart follows what a restart cannot fix', ({ skip }) => {
  expect(unit).toContain(
    `\nRestartPreventExitStatus=${EXIT.badInput} ${EXIT.needsOperator} ${EXIT.removed}\n`,
  );
  const verified = spawnSync('systemd-analyze', ['verify', UNIT], { encoding: 'utf8' });
  if (verified.error) skip('systemd-analyze is not installed');
  // An unknown setting is only a warning.
  expect(verified).toMatchObject({ status: 0, stderr: expect.not.stringContaining('xpaxos') });
});

test("the unit's command serves metrics and health, logs JSON, and stops on SIGTERM; --json reports failures", async () => {
  const cluster = await newCluster(1);
  const substitutes = {
    '/etc/xpaxos/cluster.json': cluster.file,
    '%d/key': cluster.as('r0').key,
    '%S/xpaxos/%i': cluster.data('r0'),
    '${XPAXOS_MACHINE}': 'counter',
  };
  const words = /^ExecStart=\S+ xpaxos (.*)/m.exec(unit)[1].split(/ +/);
  const serve = (metrics) =>
    cluster.node(
      CLI,
      ...words.map((word) => ({ ...substitutes, '${XPAXOS_METRICS}': metrics })[word] ?? word),
    );
  const replica = serve('0');
  const { metrics } = await until('it to serve', () =>
    jsonLines(replica.output.stderr).find(({ event }) => event === 'serving'),
  );
  const get = (path, options) => fetch(new URL(path, metrics), options);
  expect(metrics).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/metrics$/);
  await until('it to be ready', async () => (await get('/readyz')).status === 200);
  const statuses = [await get('/healthz'), await get('/other'), await get('/metrics', { method: 'POST' })];
  expect(statuses.map(({ status }) => status)).toEqual([200, 404, 405]);

  const [second, rejected, misused, pardoned, made] = await Promise.all([
    serve(new URL(metrics).port).exited,
    cluster.xpaxos('client', 'call', 'add', 'five', '--json'),
    cluster.xpaxos('client', 'status', '--json', '--timeout', 'soon'),
    cluster.xpaxos('admin', 'pardon', 'r0', '--json', '--timeout', '30s'),
    cluster.node(CLI, 'init', cluster.data('new'), '--json').exited,
  ]);
  expect([second.code, jsonLines(second.stderr)]).toMatchObject([
    1,
    [{ event: 'exiting', code: 'ADDRESS_UNAVAILABLE', message: expect.stringContaining('--metrics') }],
  ]);
  const details = { expected: 'a whole number' };
  expect([rejected.code, rejected.stdout, JSON.parse(rejected.stderr)]).toMatchObject([
    1,
    '',
    { error: { code: 'NOT_AN_INTEGER', outcome: 'not-applied', rejected: true, details } },
  ]);
  expect([misused.code, JSON.parse(misused.stderr).error.code]).toEqual([2, 'BAD_CONFIG']);
  expect(JSON.parse(pardoned.stdout)).toEqual({ pardoned: 'r0' });
  expect(JSON.parse(made.stdout).keys.admin).toBe(join(cluster.data('new'), 'admin.key'));

  const scraped = await get('/metrics');
  expect(scraped.headers.get('content-type')).toBe('text/plain; version=0.0.4; charset=utf-8');
  expect(await scraped.text()).toContain('\nxpaxos_calls_total{replica="r0"} 1\n');

  const { code, stderr } = await replica.kill('SIGTERM');
  expect([code, jsonLines(stderr).at(-1)]).toMatchObject([
    0,
    { level: 'info', event: 'stopping', signal: 'SIGTERM' },
  ]);
});
