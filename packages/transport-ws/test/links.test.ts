import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { webSocketTransport } from '../src/index.ts';
import { redialDelayMs } from '../src/links/timing.ts';
import { listening, newCluster, portOf, relay, until } from './harness.ts';

vi.mock('../src/links/timing.ts', { spy: true });

// Longer than any test may run, so what happens cannot be the work of a timeout.
const NO_TIMEOUTS = { silenceMs: 600_000, handshakeMs: 600_000 };

function neverRedial() {
  redialDelayMs.mockReturnValue(600_000);
  onTestFinished(() => redialDelayMs.mockReset());
}

async function expectSameLink(a, b) {
  await until(() => expect(a.linkTo(1) && b.linkTo(0)).toBeDefined());
  a.linkTo(1).send(Uint8Array.of(0));
  b.linkTo(0).send(Uint8Array.of(1));
  await until(() => expect([a.frames, b.frames]).toEqual([[Uint8Array.of(1)], [Uint8Array.of(0)]]));
}

function spawnReplica({ cluster, keys }, replica) {
  const script = fileURLToPath(new URL('replica-process.ts', import.meta.url));
  const argument = JSON.stringify({ cluster, replica, secretKey: keys[replica].secretKey });
  const child = spawn(process.execPath, ['--import', 'tsx', script, argument], { stdio: ['pipe', 1, 2] });
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

describe('one link per pair', () => {
  test('five replicas that start at once open each link once', async () => {
    const { replica } = await newCluster(5);
    const ends = await Promise.all([0, 1, 2, 3, 4].map((index) => replica(index, NO_TIMEOUTS)));
    await until(() => expect(ends.map(({ open }) => open.size)).toEqual([4, 4, 4, 4, 4]));
    await sleep(200);
    expect(ends.map(({ history }) => history.length)).toEqual([4, 4, 4, 4, 4]);
    expect(ends.flatMap(({ failures }) => failures)).toEqual([]);
  });

  const delays = [0, 5, 6, 7, 9].flatMap((first) => [0, 5, 7].map((second) => [first, second]));
  test.each(delays)('dials that cross with delays of %i and %i ms give one link', async (...delayMs) => {
    const { replica, addresses } = await newCluster(2);
    const relays = [await relay(addresses[0], delayMs[0]), await relay(addresses[1], delayMs[1])];
    const [a, b] = await Promise.all(relays.map(({ listen }, at) => replica(at, { listen, ...NO_TIMEOUTS })));
    await expectSameLink(a, b);
    await sleep(80);
    expect([a.history, b.history]).toEqual([['opened 1'], ['opened 0']]);
    expect([...a.failures, ...b.failures]).toEqual([]);
  });

  test.each([0, 1])('a pair links although replica %i cannot be dialed', async (hidden) => {
    const { replica, addresses } = await newCluster(2);
    await listening(
      createServer((tcp) => tcp.resume()),
      portOf(addresses[hidden]),
    );
    const settings = (index) => ({ ...NO_TIMEOUTS, listen: index === hidden ? '127.0.0.1:0' : undefined });
    await expectSameLink(await replica(0, settings(0)), await replica(1, settings(1)));
  });

  test('a link closed by one end is reported later, on both, and comes back', async () => {
    const { replica } = await newCluster(2);
    const [a, b] = [await replica(0), await replica(1)];
    await until(() => expect(a.linkTo(1) && b.linkTo(0)).toBeDefined());
    const link = a.linkTo(1);
    link.close();
    link.close();
    link.send(Uint8Array.of(9));
    expect(a.history).toEqual(['opened 1']);
    await until(() => expect(b.history).toEqual(['opened 0', 'closed 0', 'opened 0']));
    await expectSameLink(a, b);
    expect(a.history).toEqual(['opened 1', 'closed 1', 'opened 1']);
  });
});

describe('failover', () => {
  test('a replica that starts hears of every peer that is down from its first dial', async () => {
    neverRedial();
    const { replica, addresses } = await newCluster(3);
    const { failures } = await replica(1, NO_TIMEOUTS);
    await until(() => expect(failures.map(({ replica }) => replica).sort()).toEqual([0, 2]));
    expect(failures.find(({ replica }) => replica === 0)).toMatchObject({
      code: 'UNREACHABLE',
      message: expect.stringContaining(`r0 at ${addresses[0]} (ECONNREFUSED). Start it`),
    });
  });

  test('a killed peer gives closed, then unreachable', async () => {
    const setup = await newCluster(2);
    const survivor = await setup.replica(0, NO_TIMEOUTS);
    const child = spawnReplica(setup, 1);
    await until(() => expect(survivor.history).toEqual(['opened 1']));
    survivor.failures.length = 0;
    child.kill('SIGKILL');
    await until(() => expect(survivor.history).toEqual(['opened 1', 'closed 1']));
    await until(() => expect(survivor.failures[0]).toMatchObject({ replica: 1, code: 'UNREACHABLE' }));
  });

  test('a replica that comes back does not wait for the back-off of its peers', async () => {
    neverRedial();
    const { replica } = await newCluster(3);
    const others = [await replica(0, NO_TIMEOUTS), await replica(2, NO_TIMEOUTS)];
    await until(() =>
      expect(others.every(({ failures }) => failures.some((f) => f.replica === 1))).toBe(true),
    );
    const back = await replica(1, NO_TIMEOUTS);
    await until(() => expect([back, ...others].map(({ open }) => open.size)).toEqual([2, 2, 2]));
  });

  test.each([0, 1])('replica %i replaces a half-open link to its former self', async (index) => {
    const { replica, addresses } = await newCluster(2);
    const relays = [await relay(addresses[0]), await relay(addresses[1])];
    const start = (at) => replica(at, { listen: relays[at].listen, ...NO_TIMEOUTS });
    const ends = [await start(0), await start(1)];
    await until(() => expect(ends.map(({ open }) => open.size)).toEqual([1, 1]));
    for (const { freeze } of relays) freeze();
    await ends[index].close();
    const survivor = ends[1 - index];
    expect(survivor.history).toEqual([`opened ${index}`]);

    neverRedial();
    ends[index] = await start(index);
    await until(() => expect(ends[index].open.size).toBe(1));
    await expectSameLink(...ends);
    expect(survivor.history).toEqual([`opened ${index}`, `closed ${index}`, `opened ${index}`]);
  });

  test('a client links to a replica that starts later', async () => {
    const { replica, client } = await newCluster(1);
    const early = await client();
    await until(() => expect(early.failures.length).toBeGreaterThan(2));
    await replica(0);
    await until(() => expect(early.history).toEqual(['opened 0']));
  });

  test('the back-off starts at once and stays within 500 ms', () => {
    expect(redialDelayMs(0)).toBe(0);
    expect(redialDelayMs(1)).toBeLessThanOrEqual(20);
    for (const failures of [6, 50, 5000]) {
      expect(redialDelayMs(failures)).toBeGreaterThanOrEqual(375);
      expect(redialDelayMs(failures)).toBeLessThanOrEqual(500);
    }
  });
});

describe('silence', () => {
  test('both ends drop a silent link, and it is dialed again', async () => {
    const { replica, client, addresses } = await newCluster(1);
    const { listen, freeze } = await relay(addresses[0]);
    const [server, caller] = [await replica(0, { listen, silenceMs: 300 }), await client({ silenceMs: 300 })];
    await until(() => expect(caller.open.size).toBe(1));
    freeze();
    await until(() => expect(caller.history).toEqual(['opened 0', 'closed 0', 'opened 0']));
    await until(() => expect(server.history).toContain('closed client'));
  });

  test('a paused link is not read, and does not count as silent', async () => {
    const { replica, client } = await newCluster(1);
    const [server, caller] = [await replica(0, { silenceMs: 300 }), await client()];
    await until(() => expect([server.open.size, caller.open.size]).toEqual([1, 1]));
    const [link] = server.open;
    link.pause();
    for (let count = 0; count < 4; count++) caller.linkTo(0).send(new Uint8Array(2 ** 16));
    await sleep(600);
    expect([server.frames.length, server.history]).toEqual([0, ['opened client']]);
    link.resume();
    await until(() => expect(server.frames).toHaveLength(4));
  });

  test('an idle link outlives the limit, and so does one whose process stalls', async () => {
    const setup = await newCluster(2);
    const end = await setup.replica(0, { silenceMs: 500 });
    spawnReplica(setup, 1);
    await until(() => expect(end.open.size).toBe(1));
    await sleep(1000);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
    await sleep(300);
    expect(end.history).toEqual(['opened 1']);
  });
});

describe('start and close', () => {
  test('a taken port is refused', async () => {
    const { replica, addresses } = await newCluster(1);
    await listening(createServer(), portOf(addresses[0]));
    await expect(replica(0)).rejects.toMatchObject({
      code: 'ADDRESS_UNAVAILABLE',
      message: expect.stringContaining(`${addresses[0]} (EADDRINUSE): the port is taken`),
    });
  });

  test("another machine's address is refused", async () => {
    const { replica } = await newCluster(1);
    const listen = vi.spyOn(Server.prototype, 'listen').mockImplementation(function () {
      process.nextTick(() => this.emit('error', Object.assign(new Error(), { code: 'EADDRNOTAVAIL' })));
    });
    onTestFinished(() => listen.mockRestore());
    await expect(replica(0)).rejects.toMatchObject({
      code: 'ADDRESS_UNAVAILABLE',
      message: expect.stringContaining('Start the replica on the machine that has it'),
    });
  });

  test.each([
    { connections: { silenceMs: 0 } },
    { connections: { handshakeMs: NaN } },
    { connections: { maxHandshakes: 1.5 } },
    { connections: { maxClient: 1 } },
    { listen: '7101' },
  ])('the options %o are refused', (options) => {
    expect(() => webSocketTransport(options)).toThrow(expect.objectContaining({ code: 'BAD_CONFIG' }));
  });

  test('closing frees the port', async () => {
    const { replica, client } = await newCluster(1);
    const [first, caller] = [await replica(0), await client()];
    await until(() => expect(caller.open.size).toBe(1));
    await first.close();
    await replica(0);
    await until(() => expect(caller.history).toEqual(['opened 0', 'closed 0', 'opened 0']));
  });

  test('a process exits after close, whatever state its connections were in', async () => {
    const setup = await newCluster(4);
    const { addresses } = setup;
    const linked = await setup.replica(0, NO_TIMEOUTS);
    await listening(
      createServer((tcp) => tcp.resume()),
      portOf(addresses[2]),
    );
    const child = spawnReplica(setup, 1);
    await until(() => expect(linked.open.size).toBe(1));
    const idle = connect(portOf(addresses[1]), '127.0.0.1').on('error', () => undefined);
    await once(idle, 'connect');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});
