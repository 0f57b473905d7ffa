import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { DEFAULT_SETTINGS } from '@xpaxos/core';
import { nativeCrypto as crypto } from '@xpaxos/crypto';
import { expect, onTestFinished, vi } from 'vitest';
import { freePorts } from '../../examples/src/harness/ports.ts';
import { withCertificates } from '../../node/src/certificates.ts';
import { webSocketTransport } from '../src/index.ts';

export const MAX_FRAME_BYTES = 6 * 2 ** 20;

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });
export const portOf = (address) => Number(address.split(':')[1]);

export function newKey() {
  const secretKey = crypto.random(32);
  return { secretKey, signer: crypto.signer(secretKey) };
}

export async function listening(server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

export const freeAddresses = async (count) => (await freePorts(count)).map((port) => `127.0.0.1:${port}`);

export async function newCluster(size, { tls = false } = {}) {
  const addresses = await freeAddresses(size);
  const keys = addresses.map(newKey);
  const clientKey = newKey();
  const plain = {
    ...DEFAULT_SETTINGS,
    version: 1,
    id: crypto.random(16),
    replicas: keys.map(({ signer }, at) => ({
      id: `r${at}`,
      address: addresses[at],
      publicKey: signer.publicKey,
    })),
    clients: [{ id: 'client', role: 'client', publicKey: clientKey.signer.publicKey }],
  };
  const made = { cluster: plain, keys: new Map() };
  const { cluster, keys: files } = tls ? await withCertificates(made) : made;
  const pinned = (index) => files.get(`r${index}`)?.tls;
  const start = (key, replica, { cluster: used = cluster, ...settings } = {}) =>
    startEnd({ cluster: used, signer: key.signer, replica }, settings);
  return {
    cluster,
    keys,
    clientKey,
    addresses,
    pinned,
    replica: (index, settings) => start(keys[index], index, { pinned: pinned(index), ...settings }),
    client: ({ key = clientKey, ...settings } = {}) => start(key, undefined, settings),
  };
}

/** Starts a transport and records what it reports. It fails the test if the port's rules are broken. */
async function startEnd(options, { transport: given, listen, server, tls, pinned, logger, ...connections }) {
  const transport = given ?? webSocketTransport({ listen, server, tls, pinned, logger, connections });
  const open = new Set();
  const broken = [];
  let isClosed = false;
  const linkTo = (replica) => [...open].find((link) => link.replica === replica);
  const close = () => {
    isClosed = true;
    return transport.close();
  };
  const end = { open, linkTo, close, history: [], frames: [], failures: [], drains: 0 };
  const check = (holds, rule) => {
    if (!holds) broken.push(rule);
    if (isClosed) broken.push('no event follows close');
  };
  onTestFinished(async () => {
    await close();
    expect(broken).toEqual([]);
  });
  await transport.start(
    { ...options, crypto, maxFrameBytes: MAX_FRAME_BYTES },
    {
      opened(link) {
        check(link.replica === undefined || !linkTo(link.replica), 'one link per replica');
        open.add(link);
        end.history.push(`opened ${link.replica ?? 'client'}`);
      },
      received(link, frame) {
        check(open.has(link), 'frames come from open links');
        end.frames.push(frame);
      },
      drained(link) {
        check(open.has(link), 'only open links drain');
        end.drains++;
      },
      closed(link) {
        check(open.delete(link), 'a link closes once');
        end.history.push(`closed ${link.replica ?? 'client'}`);
      },
      unreachable(replica, reason) {
        check(!linkTo(replica), 'a linked replica is not unreachable');
        end.failures.push({ replica, code: reason.code, message: reason.message });
      },
    },
  );
  return end;
}

/** Listens on a replica's address and passes bytes on. Start the replica with the returned `listen`. */
export async function relay(address, delayMs = 0) {
  const [listen] = await freeAddresses(1);
  const sockets = [];
  const frozen = new Set();
  const pass = (from, to) => {
    const later = (action) => setTimeout(() => frozen.has(from) || action(), delayMs);
    sockets.push(from.setNoDelay());
    from.on('data', (chunk) => later(() => to.write(chunk)));
    from.on('close', () => later(() => to.end()));
    from.on('error', () => undefined);
  };
  const server = createServer((outer) => {
    const inner = connect(portOf(listen), '127.0.0.1');
    pass(outer, inner);
    pass(inner, outer);
  });
  await listening(server, portOf(address));
  onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
  /** The connections made so far go silent and never close, as when a machine loses power. */
  const freeze = () => sockets.forEach((socket) => frozen.add(socket));
  return { listen, freeze };
}
