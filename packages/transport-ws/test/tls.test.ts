import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer, get } from 'node:https';
import { connect as connectTcp } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, createServer } from 'node:tls';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { newCertificate } from '../../node/src/certificates.ts';
import { webSocketTransport } from '../src/index.ts';
import { freeAddresses, listening, MAX_FRAME_BYTES, newCluster, portOf, relay, until } from './harness.ts';

const secureCluster = (size) => newCluster(size, { tls: true });
const dialTls = (address, options) =>
  connect({ port: portOf(address), host: '127.0.0.1', rejectUnauthorized: false, ...options });
const withFirst = (cluster, change) => ({ ...cluster, replicas: [{ ...cluster.replicas[0], ...change }] });
const badConfig = (words) => ({ code: 'BAD_CONFIG', message: expect.stringContaining(words) });
const linked = (end) => until(() => expect(end.history).toEqual(['opened 0']));

async function firstFailure(end) {
  await until(() => expect(end.failures).not.toEqual([]));
  expect(end.history).toEqual([]);
  return end.failures[0];
}

async function nameShownAt(address) {
  const socket = dialTls(address);
  await once(socket, 'secureConnect');
  const { CN } = socket.getPeerCertificate().subject;
  socket.destroy();
  return CN;
}

function pemFiles(credentials) {
  const folder = mkdtempSync(join(tmpdir(), 'xpaxos-tls-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const tls = { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem') };
  const write = (parts) => Object.entries(parts).forEach(([name, pem]) => writeFileSync(tls[name], pem));
  write(credentials);
  return { tls, write };
}

describe('with pinned certificates', () => {
  test('replicas and clients link, and the largest frame passes', async () => {
    const { replica, client, addresses } = await secureCluster(2);
    const [r0, r1, caller] = [await replica(0), await replica(1), await client()];
    await until(() => expect([r0.open.size, r1.open.size, caller.open.size]).toEqual([2, 2, 2]));
    r0.linkTo(1).send(new Uint8Array(MAX_FRAME_BYTES));
    await until(() => expect(r1.frames[0]?.length).toBe(MAX_FRAME_BYTES));
    expect(await nameShownAt(addresses[1])).toBe('r1');
  });

  test('an idle link stays open, and a silent one is dialed again', async () => {
    const { replica, client, addresses } = await secureCluster(1);
    const { listen, freeze } = await relay(addresses[0]);
    await replica(0, { listen, silenceMs: 400 });
    const caller = await client({ silenceMs: 400 });
    await sleep(900);
    await linked(caller);
    freeze();
    await until(() => expect(caller.history).toEqual(['opened 0', 'closed 0', 'opened 0']));
  });

  test('neither a transport nor a link shows the key', async () => {
    const { replica, client, pinned } = await secureCluster(1);
    const transport = webSocketTransport({ pinned: pinned(0) });
    await replica(0, { transport });
    await linked(await client());
    const shown = inspect(transport, { depth: Infinity, showHidden: true });
    expect(shown).toMatch(/NodeSocket[^]*NodeNetwork/);
    expect(shown.includes(pinned(0).key.split('\n')[2])).toBe(false);
  });

  test('a dialer with another pin does not link', async () => {
    const { replica, client, cluster } = await secureCluster(1);
    await replica(0);
    const caller = await client({ cluster: withFirst(cluster, { certificate: 'a'.repeat(64) }) });
    expect((await firstFailure(caller)).message).toContain('"certificate"');
  });

  test.each(['missing', "another replica's"])('a replica does not start if its own is %s', async (kind) => {
    const { replica, pinned } = await secureCluster(2);
    await expect(replica(0, { pinned: kind === 'missing' ? undefined : pinned(1) })).rejects.toMatchObject(
      badConfig('does not hold the "certificate"'),
    );
  });

  test('neither end falls back to plain ws, nor to TLS 1.2', async () => {
    const [secure, other] = [await secureCluster(1), await secureCluster(1)];
    const plain = ({ cluster }) => ({ cluster: withFirst(cluster, { certificate: undefined }) });
    const servers = [await secure.replica(0), await other.replica(0, plain(other))];
    for (const caller of [await secure.client(plain(secure)), await other.client()]) {
      await until(() => expect(caller.failures.length).toBeGreaterThan(1));
    }
    expect(servers.flatMap(({ history }) => history)).toEqual([]);
    const [error] = await once(dialTls(secure.addresses[0], { maxVersion: 'TLSv1.2' }), 'error');
    expect(error.code).toContain('PROTOCOL_VERSION');
  });
});

describe('a man in the middle', () => {
  test.each([
    'his own certificate',
    'the pinned certificate',
    'a claim that the dialer is a browser',
    'plain ws behind him',
  ])('cannot pass the handshake on with %s', async (means) => {
    const { replica, client, cluster, addresses, pinned } = await secureCluster(1);
    const [listen] = await freeAddresses(1);
    const isPlain = means.includes('plain');
    const server = await replica(0, {
      listen,
      cluster: isPlain ? withFirst(cluster, { certificate: undefined }) : cluster,
    });
    // A dialer's frames have a mask of zeros, so a longer hello needs only a new length.
    const alter = (chunk) => {
      if (!means.includes('browser') || !chunk.includes(' client ')) return chunk;
      const longer = Buffer.from(chunk.toString('latin1').replace(' client ', ' browser '), 'latin1');
      longer.writeUInt16BE(longer.readUInt16BE(2) + 1, 2);
      return longer;
    };
    const shown = means.includes('own') ? await newCertificate('r0') : pinned(0);
    const middle = createServer(shown, (outer) => {
      const inner = isPlain ? connectTcp(portOf(listen), '127.0.0.1') : dialTls(listen);
      outer.on('data', (chunk) => inner.write(alter(chunk))).on('close', () => inner.destroy());
      inner.pipe(outer);
      for (const socket of [inner, outer]) socket.on('error', () => undefined);
    });
    await listening(middle, portOf(addresses[0]));
    expect(await firstFailure(await client())).toMatchObject({
      code: 'UNAUTHORIZED',
      message: expect.stringContaining('TLS connection ends at the replica'),
    });
    expect(server.history).toEqual([]);
  });
});

describe("the user's certificate", () => {
  test('is reloaded under open links, and a bad one leaves the old in place', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const { replica, client, addresses } = await secureCluster(1);
    const [first, second] = [await newCertificate('first'), await newCertificate('second')];
    const { tls, write } = pemFiles(first);
    const logger = { info: vi.fn(), warn: vi.fn() };
    const patient = { silenceMs: 600_000 };
    await replica(0, { tls, logger, ...patient });
    const early = await client(patient);
    await linked(early);

    const otherType = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
    for (const [damage, words] of [
      [() => write({ cert: second.cert }), 'does not belong'],
      [() => write({ key: otherType }), 'does not belong'],
      [() => write({ key: second.key.slice(0, 100) }), '"key" is not a private key'],
      [() => write({ cert: '' }), '"cert" is not a certificate'],
      [() => rmSync(tls.cert), 'cannot be read (ENOENT)'],
    ]) {
      write(first);
      vi.advanceTimersByTime(1000);
      logger.warn.mockClear();
      damage();
      vi.advanceTimersByTime(3000);
      expect(logger.warn.mock.calls).toEqual([[expect.stringContaining(words)]]);
      expect(await nameShownAt(addresses[0])).toBe('first');
    }

    write(second);
    vi.advanceTimersByTime(1000);
    expect(await nameShownAt(addresses[0])).toBe('second');
    await linked(await client());
    await linked(early);

    vi.spyOn(Date, 'now').mockReturnValue(Date.UTC(10_001));
    write(first);
    vi.advanceTimersByTime(1000);
    vi.restoreAllMocks();
    expect(logger.warn).toHaveBeenLastCalledWith(expect.stringContaining('expired'));
    expect(await nameShownAt(addresses[0])).toBe('second');
  });

  test('serves a cluster that has no pins, once its file says so', async () => {
    const { replica, client, cluster: plain } = await newCluster(1);
    const { tls } = pemFiles(await newCertificate('mine'));
    await expect(replica(0, { tls })).rejects.toMatchObject(badConfig('"supplied"'));
    const cluster = withFirst(plain, { certificate: 'supplied' });
    await replica(0, { tls, cluster });
    await linked(await client({ cluster }));
  });

  test('may be that of a shared https server, whose routes still get other upgrades', async () => {
    const { replica, client, addresses } = await secureCluster(1);
    const server = createHttpsServer(await newCertificate('app'), (_, response) => response.end('route'));
    await listening(server, portOf(addresses[0]));
    await replica(0, { server });
    await linked(await client());
    const headers = { connection: 'upgrade', upgrade: 'h2c' };
    const [response] = await once(
      get(`https://${addresses[0]}/`, { headers, rejectUnauthorized: false }),
      'response',
    );
    expect(await text(response)).toBe('route');
  });

  test('a shared server must speak what is dialed', async () => {
    const [secure, plain] = [await secureCluster(1), await newCluster(1)];
    await expect(secure.replica(0, { server: createHttpServer() })).rejects.toMatchObject(
      badConfig('does not speak TLS'),
    );
    await expect(plain.replica(0, { server: createHttpsServer() })).rejects.toMatchObject(
      badConfig('it speaks TLS'),
    );
  });
});
