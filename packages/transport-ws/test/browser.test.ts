import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { BrowserSocket } from '../src/browser/browser-socket.ts';
import { browserTransport } from '../src/browser/transport.ts';
import { linkUrl } from '../src/links/address.ts';
import { MeshTransport } from '../src/links/mesh-transport.ts';
import { MAX_FRAME_BYTES, newCluster, relay, until } from './harness.ts';

/** ws has the built-in interface too, except that an error which nobody hears is fatal. */
const dial = (url) => new WebSocket(url).on('error', () => undefined);

function impatient(silenceMs) {
  const limits = { maxFrameBytes: MAX_FRAME_BYTES, silenceMs };
  const connect = (replica) => new BrowserSocket(dial(linkUrl(replica)), limits);
  return new MeshTransport(() => ({ network: { connect }, handshakeMs: 5000 }));
}

function builtIn(replacement) {
  vi.stubGlobal('WebSocket', replacement);
  onTestFinished(() => void vi.unstubAllGlobals());
}

test('probes keep an idle link open, and a silent one is dropped and dialed again', async () => {
  const { replica, client, addresses } = await newCluster(1);
  const { listen, freeze } = await relay(addresses[0]);
  const r0 = await replica(0, { listen });
  const page = await client({ transport: impatient(400) });
  await until(() => expect(page.history).toEqual(['opened 0']));
  await sleep(1200);
  expect([page.history, page.frames, r0.frames]).toEqual([['opened 0'], [], []]);
  freeze();
  await until(() => expect(page.history).toEqual(['opened 0', 'closed 0', 'opened 0']));
});

test('a frame at the limit arrives, and a larger one ends the link', async () => {
  const { replica, client } = await newCluster(1);
  const [r0, page] = [await replica(0), await client({ transport: impatient(30_000) })];
  await until(() => expect(page.open.size).toBe(1));
  for (const size of [MAX_FRAME_BYTES, MAX_FRAME_BYTES + 1]) [...r0.open][0].send(new Uint8Array(size));
  await until(() => expect(page.history[1]).toBe('closed 0'));
  expect(page.frames.map(({ length }) => length)).toEqual([MAX_FRAME_BYTES]);
});

test('an address that the browser forbids fails the start, and ends the dials before it', async () => {
  const { client, addresses } = await newCluster(2);
  const dialed = [];
  builtIn(function (url) {
    if (url.includes(addresses[1])) throw new DOMException('mixed content', 'SecurityError');
    dialed.push({ close: vi.fn() });
    return dialed.at(-1);
  });
  await expect(client({ transport: browserTransport() })).rejects.toMatchObject({
    code: 'BAD_CONFIG',
    message: expect.stringContaining(`${addresses[1]}: the browser forbids it`),
  });
  expect(dialed[0].close).toHaveBeenCalled();
});

test('a platform without a WebSocket is told so', async () => {
  const { client } = await newCluster(1);
  builtIn(undefined);
  await expect(client({ transport: browserTransport() })).rejects.toThrow('no built-in WebSocket');
});
