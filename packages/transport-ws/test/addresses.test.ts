import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import dns from 'node:dns';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isLoopback } from '../src/index.ts';
import { listening, newCluster, portOf, until } from './harness.ts';

const at = (cluster, address) => ({ ...cluster, replicas: [{ ...cluster.replicas[0], address }] });
const linked = (end) => until(() => expect(end.linkTo(0)).toBeDefined());
const REFUSED = { code: 'BAD_CONFIG', message: expect.stringMatching(/init --tls.*"allowPlaintext": true/) };
const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');

/** Every name leads to what `current` gives, so that no test asks a real resolver. */
function resolveTo(current) {
  const lookup = vi.spyOn(dns, 'lookup').mockImplementation((_, ...rest) => {
    const found = rest[0].all ? [[{ address: current(), family: 4 }]] : [current(), 4];
    process.nextTick(rest.at(-1), null, ...found);
  });
  onTestFinished(() => lookup.mockRestore());
}

test('a name is resolved at each dial', async () => {
  const { replica, client, cluster: made, addresses } = await newCluster(1, { tls: true });
  const port = portOf(addresses[0]);
  const cluster = at(made, `r0.test:${port}`);
  let ip = '127.0.0.1';
  resolveTo(() => ip);
  const first = await replica(0, { cluster, listen: `${ip}:${port}` });
  const caller = await client({ cluster });
  await linked(caller);
  await first.close();
  ip = '127.0.0.2';
  await replica(0, { cluster, listen: `${ip}:${port}` });
  await until(() => expect(caller.history).toEqual(['opened 0', 'closed 0', 'opened 0']));
});

test.skipIf(!hasIpv6).each([true, false])('IPv6 works, with TLS %s', async (tls) => {
  const { replica, client, cluster: made, addresses } = await newCluster(1, { tls });
  const cluster = at(made, `[::1]:${portOf(addresses[0])}`);
  await replica(0, { cluster });
  await linked(await client({ cluster }));
});

describe('plain ws', () => {
  test('knows loopback from what looks like it', () => {
    const local = ['127.0.0.1', '127.9.9.9', '127.1', '[::1]', '[0:0:0:0:0:0:0:1]', 'localhost'];
    const others = [
      '127.0.0.1.test',
      'localhost.test',
      'a.localhost',
      '0.0.0.0',
      '[::]',
      '[::1:1]',
      '10.127.0.1',
    ];
    expect([...local, ...others].filter((host) => isLoopback(`${host}:1`))).toEqual(local);
  });

  test('off loopback takes the option, on a replica and on a client', async () => {
    const { replica, client, cluster: made, addresses } = await newCluster(1);
    resolveTo(() => '127.0.0.1');
    const cluster = at(made, `localhost.test:${portOf(addresses[0])}`);
    await expect(replica(0, { cluster })).rejects.toMatchObject(REFUSED);
    await expect(client({ cluster })).rejects.toMatchObject(REFUSED);
    const allowed = { cluster: { ...cluster, allowPlaintext: true } };
    await replica(0, allowed);
    await linked(await client(allowed));
  });

  test.each(['0.0.0.0', '[::]'])('may not listen on %s', async (host) => {
    const { replica, addresses } = await newCluster(1);
    await expect(replica(0, { listen: `${host}:${portOf(addresses[0])}` })).rejects.toMatchObject(REFUSED);
  });

  test.each(['dialer', 'shared server'])(
    'is refused by a %s that finds the other end elsewhere',
    async (side) => {
      const { replica, client, addresses } = await newCluster(1);
      const server = createServer();
      await listening(server, portOf(addresses[0]));
      const r0 = await replica(0, { server });
      const disguise = (socket) => Object.defineProperty(socket, 'remoteAddress', { value: '192.0.2.1' });
      const channel = side === 'dialer' ? 'net.client.socket' : 'net.server.socket';
      const onSocket = ({ socket }) => disguise(socket);
      subscribe(channel, onSocket);
      onTestFinished(() => void unsubscribe(channel, onSocket));
      const caller = await client();
      await until(() => expect(caller.failures[0]?.message).toContain('"allowPlaintext"'));
      expect(r0.history).toEqual([]);
    },
  );
});
