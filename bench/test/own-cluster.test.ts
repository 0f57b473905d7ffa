import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { Deployment } from '../src/deployment.ts';
import { compare } from '../src/experiments/comparison.ts';
import { ownCluster } from '../src/experiments/own-cluster.ts';
import { Sandbox } from '../src/sandbox.ts';

async function serving(machine) {
  const sandbox = new Sandbox(tmpdir());
  onTestFinished(() => sandbox.close());
  const deployment = await Deployment.create(sandbox, { t: 0, clients: 1, topology: 'loopback' });
  await deployment.serve('r0', machine);
  const access = deployment.as('client');
  return { deployment, access, id: JSON.parse(readFileSync(access.cluster, 'utf8')).id };
}

test('a log is written to only when its id is given, and then within the limit', async () => {
  const { deployment, access, id } = await serving('log');
  await using log = await deployment.connectLog();
  await log.append('real');
  await expect(ownCluster(access)).rejects.toThrow(`--append-to ${id}`);
  await expect(ownCluster({ ...access, appendTo: '0'.repeat(32) })).rejects.toThrow('another cluster');
  expect(await log.lastIndex()).toBe(1);

  const settings = { t: 1, topology: 'loopback', clients: 2, size: 100, concurrency: [8], dir: tmpdir() };
  const system = await ownCluster({ ...access, appendTo: id });
  const { samples } = await compare([system], { ...settings, seconds: 30, repeats: 1, totalBytes: 13_000 });
  expect(samples).toMatchObject([{ operations: 60, endedEarly: true }]);
  expect(await log.lastIndex()).toBe(1 + 130);
});

test('any other machine is refused, even with its id', async () => {
  const { access, id } = await serving('counter');
  await expect(ownCluster({ ...access, appendTo: id })).rejects.toThrow('a machine of its own');
});
