import { randomBytes } from 'node:crypto';
import { Socket } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_FRAME_BYTES, newCluster, until } from './harness.ts';

async function linkedPair() {
  const { replica, client } = await newCluster(1);
  const [listener, dialer] = [await replica(0), await client()];
  await until(() => expect(dialer.open.size).toBe(1));
  return { listener, dialer };
}

const linkOf = (end) => [...end.open][0];
const directions = [
  ['dialer', 'listener'],
  ['listener', 'dialer'],
];

test.each(directions)('frames of every size pass from %s to %s whole and in order', async (from, to) => {
  const pair = await linkedPair();
  const sizes = [0, 1, 125, 126, 65_535, 65_536, 3, MAX_FRAME_BYTES, 7, 2 ** 20, 0];
  const originals = sizes.map((size) => randomBytes(size));
  const sent = originals.map((bytes) => new Uint8Array(bytes));
  for (const frame of sent) linkOf(pair[from]).send(frame);
  await until(() => expect(pair[to].frames.length).toBe(sizes.length));
  expect(originals.map((bytes, at) => bytes.equals(pair[to].frames[at]))).not.toContain(false);
  expect(originals.map((bytes, at) => bytes.equals(sent[at]))).not.toContain(false);
});

test.each(directions)('a frame over the limit from the %s ends the link', async (from, to) => {
  const pair = await linkedPair();
  linkOf(pair[from]).send(new Uint8Array(MAX_FRAME_BYTES + 1));
  await until(() => expect(pair[to].history[1]).toMatch(/^closed/));
  expect(pair[to].frames).toEqual([]);
});

test('frames sent in one tick share one write and one drained', async () => {
  const { dialer, listener } = await linkedPair();
  const writev = vi.spyOn(Socket.prototype, '_writev');
  onTestFinished(() => writev.mockRestore());
  const link = linkOf(dialer);
  for (let count = 0; count < 200; count++) link.send(Uint8Array.of(count, 0));
  expect([link.bufferedBytes, dialer.drains]).toEqual([400, 0]);
  await until(() => expect(listener.frames.length).toBe(200));
  expect([link.bufferedBytes, dialer.drains, writev.mock.calls.length]).toEqual([0, 1, 1]);
});

test('a dialer hands a large frame to the network without copying it', async () => {
  const { dialer } = await linkedPair();
  const write = vi.spyOn(Socket.prototype, 'write');
  onTestFinished(() => write.mockRestore());
  const frame = new Uint8Array(2 ** 20);
  linkOf(dialer).send(frame);
  expect(write.mock.calls.some(([chunk]) => chunk.buffer === frame.buffer)).toBe(true);
});

test.each(directions)('frames that the %s sent just before close still arrive', async (from, to) => {
  const pair = await linkedPair();
  linkOf(pair[from]).send(new Uint8Array(2 ** 18));
  linkOf(pair[from]).send(Uint8Array.of(1));
  await pair[from].close();
  await until(() => expect(pair[to].open.size).toBe(0));
  expect(pair[to].frames.map(({ length }) => length)).toEqual([2 ** 18, 1]);
});
