import { expect, test, vi } from 'vitest';
import { failureLog } from '../src/runtime/failure-log.ts';
import { Gate } from '../src/runtime/gate.ts';
import { Switchboard } from '../src/runtime/switchboard.ts';
import { clusterOf } from './fixtures.ts';

const WINDOW = 32 * 1024;
const MIB = 2 ** 20;

const linkOf = (peer: string, name = peer) => ({
  peer,
  name,
  bufferedBytes: 0,
  close: vi.fn(),
  send: vi.fn(),
  isPaused: false,
  pause() {
    this.isPaused = true;
  },
  resume() {
    this.isPaused = false;
  },
});

/** Serving a frame takes a millisecond. */
function start(window = WINDOW) {
  const [deferred, served, refused] = [[], [], []];
  const clock = { monotonic: () => served.length, defer: (callback) => deferred.push(callback) };
  const gate = new Gate(clock, window, {
    serve: (link, frame) => served.push({ name: link.name, frame }),
    refused: (link) => refused.push(link.name),
    guard: (action) => action(),
  });
  const send = (link, count) => {
    for (let at = 0; at < count; at++) gate.receive(link, Uint8Array.of(at));
  };
  const turn = () => {
    const before = served.length;
    for (const callback of deferred.splice(0)) callback();
    return served.slice(before).map(({ name }) => name);
  };
  return { clock, gate, served, refused, send, turn };
}

test('a flood gets one slice of each turn, shared with other keys and other links of its own', () => {
  const { served, send, turn } = start();
  send(linkOf('a', 'flood'), 50);
  send(linkOf('a', 'same key'), 1);
  send(linkOf('b'), 2);
  expect(served).toHaveLength(8);
  expect(turn()).toEqual(['flood', 'b', 'same key', 'b', 'flood', 'flood', 'flood', 'flood']);
  while (turn().length > 0);
  expect(served.flatMap(({ name, frame }) => (name === 'flood' ? frame[0] : []))).toEqual([
    ...Array(50).keys(),
  ]);
});

test('a key past its bytes is told so, and a link that goes on regardless is closed', () => {
  const { served, refused, send, turn } = start();
  const [flood, other] = [linkOf('a', 'flood'), linkOf('a', 'other')];
  send(flood, 500);
  send(other, 1);
  expect([refused, flood.close.mock.calls.length]).toEqual([['flood'], 0]);
  send(flood, 600);
  expect(flood.close).toHaveBeenCalled();
  while (turn().length > 0);
  expect(served.length).toBeLessThan(80);
  expect(served.map(({ name }) => name)).toContain('other');
});

test('many links of one key cannot each queue a large frame, and a closed one leaves nothing behind', () => {
  const { gate, served, refused, send, turn } = start();
  send(linkOf('b'), 8);
  const links = Array.from({ length: 100 }, () => linkOf('a'));
  for (const link of links) gate.receive(link, new Uint8Array(WINDOW));
  expect(refused).toHaveLength(93);
  expect(links.every(({ isPaused }) => isPaused)).toBe(true);
  gate.forget(links[0]);
  for (let turns = 0; turns < 4; turns++) turn();
  expect(served).toHaveLength(8 + 6);
  expect(links.filter(({ isPaused }) => isPaused)).toEqual([links[0]]);
});

test('a link is not read while it waits, and large frames pay for their reading in later turns', () => {
  const { gate, served, turn } = start(6 * MIB);
  const link = linkOf('a');
  for (let count = 0; count < 3; count++) gate.receive(link, new Uint8Array(4 * MIB));
  expect([served.length, link.isPaused]).toEqual([1, true]);
  expect([turn(), turn(), turn(), turn()]).toEqual([[], ['a'], [], ['a']]);
  expect(link.isPaused).toBe(false);
});

test('a pause of the process within a frame is not held against clients for long', () => {
  const { clock, send, turn } = start();
  const times = [0, 10_000];
  clock.monotonic = () => times.shift() ?? 10_000;
  send(linkOf('a'), 2);
  expect(Array.from({ length: 17 }, turn).flat()).toEqual(['a']);
});

test('a small frame does not hold on to the buffer that it came in', () => {
  const { gate, served } = start();
  gate.receive(linkOf('a'), new Uint8Array(MIB).subarray(0, 100));
  expect(served[0].frame.buffer.byteLength).toBe(100);
});

test('of the links of one key that do not read, the one that has waited longest is closed once they hold too much in all', () => {
  const switchboard = new Switchboard(clusterOf(3, { windowBytes: MIB }).roster, 'r0', {
    name: 'm',
    version: 1,
  });
  const links = [linkOf('a'), linkOf('a'), linkOf('a'), linkOf('b')];
  const lines = links.map((link) => switchboard.open(Object.assign(link, { bufferedBytes: MIB })));
  const send = (at, count) => {
    while (count-- > 0) lines[at].reply({ type: 'page', hash: '0'.repeat(64), page: new Uint8Array(MIB) });
  };
  const closed = () => links.map(({ close }) => close.mock.calls.length);
  [3, 6, 3, 6].forEach((count, at) => send(at, count));
  expect(closed()).toEqual([0, 0, 0, 0]);
  send(2, 2);
  expect(closed()).toEqual([1, 0, 0, 0]);
  const reading = switchboard.open(linkOf('a'));
  expect([lines[1].isBehind, reading.isBehind]).toEqual([true, false]);
});

test('a caller cannot make the log grow without bound', () => {
  const [logger, clock] = [{ error: vi.fn() }, { now: 0, monotonic: () => clock.now }];
  const log = failureLog(logger, clock);
  for (let count = 0; count < 5000; count++) log('add', 'a failure');
  expect(logger.error).toHaveBeenCalledTimes(1001);
  clock.now = 60_000;
  log('add', 'a later one');
  expect(logger.error).toHaveBeenLastCalledWith(expect.stringContaining('a later one'));
});
