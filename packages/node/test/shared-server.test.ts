import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { webSocketTransport } from '@xpaxos/transport-ws';
import { expect, onTestFinished, test } from 'vitest';
import { clientOf, embed, newCluster, PATIENT } from './support.ts';

test("replicas commit on their applications' servers, which outlive them", async () => {
  const cluster = await newCluster(3);
  const urls = JSON.parse(readFileSync(cluster.file, 'utf8')).replicas.map(
    ({ address }) => new URL(`http://${address}`),
  );
  const servers = cluster.ids.map((id) => createServer((_, response) => response.end(`app of ${id}`)));
  onTestFinished(() => servers.forEach((server) => server.close()));
  const listen = (at) => once(servers[at].listen(Number(urls[at].port), urls[at].hostname), 'listening');
  const pages = () => Promise.all(urls.map(async (url) => (await fetch(url)).text()));

  await listen(0);
  const replicas = await Promise.all(
    cluster.ids.map((id, at) => embed(cluster, id, { server: servers[at] })),
  );
  expect(servers.map(({ listening }) => listening)).toEqual([true, false, false]);
  await Promise.all([listen(1), listen(2)]);

  const client = await clientOf(cluster);
  expect(await client.commands.add(2, PATIENT)).toBe(2);
  expect(await pages()).toEqual(['app of r0', 'app of r1', 'app of r2']);

  await Promise.all(replicas.map((replica) => replica.close()));
  expect(await pages()).toEqual(['app of r0', 'app of r1', 'app of r2']);
  expect(servers.map((server) => server.listenerCount('upgrade'))).toEqual([0, 0, 0]);
});

test.each([
  ['"server" and "listen"', { server: createServer(), listen: '127.0.0.1:7101' }],
  ['"server" and "transport"', { server: createServer(), transport: webSocketTransport() }],
  ['"server" and "tls"', { server: createHttpsServer(), tls: { cert: 'c', key: 'k' } }],
  ['not a node:http server', { server: () => 'an Express app' }],
  ['not a node:http server', { server: null }],
])('a server that cannot be shared is refused before any data is written: %s', async (words, options) => {
  const cluster = await newCluster(1);
  await expect(embed(cluster, 'r0', options)).rejects.toMatchObject({
    code: 'BAD_CONFIG',
    message: expect.stringContaining(words),
  });
  expect(existsSync(cluster.data('r0'))).toBe(false);
});
