import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { Sandbox } from '../sandbox.ts';
import { DelayLine, Uplink } from './delay-line.ts';
import { messageCounter } from './message-counter.ts';
import { CLIENTS, Network } from './network.ts';
import { roundTripMs, siteOf } from './topology.ts';

afterEach(() => vi.useRealTimers());

test('lines that share an uplink share its bandwidth, and each delivers in order after its own delay', async () => {
  vi.useFakeTimers();
  const start = performance.now();
  const uplink = new Uplink(8);
  const arrivals = [];
  for (const [name, delayMs] of Object.entries({ near: 40, far: 500 })) {
    const line = new DelayLine(uplink, delayMs);
    line.on('data', (chunk) => arrivals.push([name, chunk[0], performance.now() - start]));
    // Each takes 100 ms to leave.
    for (const mark of [1, 2]) line.write(Buffer.alloc(100_000, mark));
  }
  await vi.advanceTimersByTimeAsync(1000);
  expect(arrivals).toEqual([
    ['near', 1, 140],
    ['near', 2, 340],
    ['far', 1, 700],
    ['far', 2, 900],
  ]);
});

test('messages are counted however the bytes are cut, and pings and fragments are not', () => {
  const stream = Buffer.concat([
    Buffer.from('GET / HTTP/1.1\r\nHost: a\r\n\r\n'),
    Buffer.from([0x89, 0, 0x02, 1, 0x82, 0x80, 0x81, 0x82, 0x82, 0x82, 0x82, 0x82, 0x82, 126, 1, 0]),
    Buffer.alloc(256, 0x82),
    Buffer.from([0x82, 127, 0, 0, 0, 0, 0, 1, 0, 0]),
    Buffer.alloc(65_536, 0x82),
    Buffer.from([0x82, 0]),
  ]);
  for (const size of [1, 7, stream.length]) {
    const count = { messages: 0, bytes: 0 };
    const feed = messageCounter(count);
    for (let at = 0; at < stream.length; at += size) feed(stream.subarray(at, at + size));
    expect(count).toEqual({ messages: 4, bytes: stream.length });
  }
});

test('every two of the seven sites have one round trip, the same both ways', () => {
  const sites = [0, 1, 2, 3, 4, 5, 6].map((replica) => siteOf(replica, 2));
  for (const a of sites) {
    for (const b of sites.filter((site) => site !== a)) {
      expect(roundTripMs(a, b)).toBeGreaterThan(0);
      expect(roundTripMs(a, b)).toBe(roundTripMs(b, a));
    }
  }
});

async function echoThrough(topology) {
  const sandbox = new Sandbox(tmpdir());
  onTestFinished(() => sandbox.close());
  const network = await Network.create(sandbox, { t: 1, clients: 1, topology }, 3);
  const server = new WebSocketServer({ host: '127.0.0.1', port: Number(network.addresses[1].split(':')[1]) });
  onTestFinished(() => server.close());
  server.on('connection', (socket) => socket.on('message', (data) => socket.send(data)));
  const { replicas } = network.seenBy(CLIENTS, { replicas: [{}, {}, {}] });
  const socket = new WebSocket(`ws://${replicas[1].address}`);
  await once(socket, 'open');
  const start = performance.now();
  socket.send(Buffer.alloc(5000));
  await once(socket, 'message');
  const ms = performance.now() - start;
  const traffic = await network.traffic();
  // The end of a connection must get through too, or nobody would notice a crash.
  for (const accepted of server.clients) accepted.terminate();
  await once(socket, 'close');
  return { ms, traffic };
}

test('a message from CA to VA and back takes at least their round trip', async () => {
  expect((await echoThrough('wide-area')).ms).toBeGreaterThanOrEqual(88);
});

test('the relay counts traffic at its sender', async () => {
  const sent = { messages: 1, bytes: expect.closeTo(5200, -3) };
  expect((await echoThrough('relayed')).traffic).toEqual({ [CLIENTS]: sent, r1: sent });
});
