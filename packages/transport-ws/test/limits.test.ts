import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { on, once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import { nativeCrypto as crypto } from '@xpaxos/crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { UNFINISHED_FRAMES_PER_KEY } from '../src/links/client-seats.ts';
import { Lobby } from '../src/links/lobby.ts';
import { decode, encode, signedText } from '../src/links/messages.ts';
import { limitsWithin, openFileLimit } from '../src/node/descriptors.ts';
import { MAX_FRAME_BYTES, newCluster, portOf, until } from './harness.ts';

const PATIENT = { handshakeMs: 600_000, silenceMs: 600_000 };
const quiet = (socket) => socket.on('error', () => undefined).resume();
const idle = (address, localAddress) =>
  quiet(connect({ port: portOf(address), host: '127.0.0.1', localAddress }));

/** Stops before the proof. The function that it returns sends that, and gives the verdict. */
async function begin({ cluster, addresses, keys }, { signer }, role = 'client') {
  const ws = new WebSocket(`ws://${addresses[0]}`).on('error', () => undefined);
  onTestFinished(() => ws.terminate());
  const messages = on(ws, 'message');
  const ask = async (message) => {
    ws.send(encode(message));
    return decode(String((await messages.next()).value[0]));
  };
  await once(ws, 'open');
  const names = { cluster: cluster.id, dialer: signer.publicKey, listener: keys[0].signer.publicKey };
  const hello = { kind: 'hello', role, ...names, nonce: crypto.random(16) };
  const { nonce } = await ask(hello);
  return async () => ({
    ws,
    ...(await ask({ kind: 'proof', signature: signer.sign(signedText('dialer', hello, nonce)) })),
  });
}

const enter = async (...args) => (await begin(...args))();

describe('before authentication', () => {
  test('the time limit covers TLS, begun or finished', async () => {
    const { replica, addresses } = await newCluster(1, { tls: true });
    await replica(0, { handshakeMs: 400 });
    const sockets = [
      idle(addresses[0]),
      idle(addresses[0]),
      quiet(connectTls({ port: portOf(addresses[0]), host: '127.0.0.1', rejectUnauthorized: false })),
    ];
    sockets[1].write(Buffer.of(22, 3, 1, 2, 0));
    await until(() => expect(sockets.filter(({ closed }) => !closed)).toEqual([]));
  });

  test('connections count before TLS has begun, and a client still gets in', async () => {
    const { replica, client, addresses } = await newCluster(1, { tls: true });
    await replica(0, { ...PATIENT, maxHandshakes: 4 });
    const sockets = Array.from({ length: 10 }, () => idle(addresses[0]));
    await until(() => expect(sockets.filter(({ closed }) => !closed).length).toBe(4));
    const caller = await client();
    await until(() => expect(caller.history).toEqual(['opened 0']));
  });

  test.each(['127.0.0.1', '127.0.0.2'])(
    "churn from %s does not end a slow replica's handshake",
    async (source) => {
      const setup = await newCluster(2);
      await setup.replica(0, { ...PATIENT, maxHandshakes: 8 });
      const finish = await begin(setup, setup.keys[1], 'replica');
      const sockets = Array.from({ length: 60 }, () => idle(setup.addresses[0], source));
      await until(() => expect(sockets.filter(({ closed }) => !closed).length).toBe(7));
      expect((await finish()).kind).toBe('welcome');
    },
  );

  test.each(['expected', 'seen'])(
    'nor does a crowd from many addresses, if the replica is at one that is %s',
    (source) => {
      const lobby = new Lobby(8, ['expected', 'b.example']);
      lobby.sawReplica(1, 'seen');
      const arrive = (from, hello) => {
        const guest = { hello, evict: () => lobby.leave(guest) };
        lobby.enter(guest, from);
        return guest;
      };
      const replica = arrive(source);
      for (let count = 0; count < 100; count++) arrive(`stranger ${count}`, {});
      expect([...lobby.waiting()]).toHaveLength(8);
      expect([...lobby.waiting()]).toContain(replica);
    },
  );

  test('pipelined requests get one answer, and are not parsed', async () => {
    const { replica, addresses } = await newCluster(1);
    await replica(0, PATIENT);
    let parsed = 0;
    const count = () => parsed++;
    subscribe('http.server.request.start', count);
    onTestFinished(() => void unsubscribe('http.server.request.start', count));
    const tcp = connect(portOf(addresses[0]), '127.0.0.1');
    tcp.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(100));
    expect((await text(tcp)).match(/^HTTP\S+ \d+/gm)).toEqual(['HTTP/1.1 426']);
    expect(parsed).toBeLessThan(2);
  });

  test('one that must make room is told why', async () => {
    const setup = await newCluster(1);
    await setup.replica(0, { ...PATIENT, maxHandshakes: 1 });
    const finish = await begin(setup, setup.clientKey);
    await begin(setup, setup.clientKey);
    expect(await finish()).toMatchObject({ kind: 'refuse', reason: 'crowded' });
  });

  test('a frame between the challenge and the proof is not delivered', async () => {
    const setup = await newCluster(1);
    const server = await setup.replica(0, PATIENT);
    const ws = new WebSocket(`ws://${setup.addresses[0]}`);
    await once(ws, 'open');
    const names = { dialer: setup.clientKey.signer.publicKey, listener: setup.keys[0].signer.publicKey };
    ws.send(
      encode({
        kind: 'hello',
        cluster: setup.cluster.id,
        role: 'client',
        ...names,
        nonce: crypto.random(16),
      }),
    );
    await once(ws, 'message');
    ws.send(Buffer.of(1));
    await once(ws, 'close');
    expect([server.history, server.frames]).toEqual([[], []]);
  });
});

describe('after authentication', () => {
  test('clients are limited by key and in all, replicas are not, and a freed seat is taken', async () => {
    const { replica, client, keys } = await newCluster(2);
    const r0 = await replica(0, { maxClients: 3, maxClientsPerKey: 2 });
    const refusal = async (caller, words) => {
      const expected = { replica: 0, code: 'OVERLOADED', message: expect.stringContaining(words) };
      await until(() => expect(caller.failures).toContainEqual(expected));
    };
    const [first] = [await client(), await client()];
    await until(() => expect(r0.open.size).toBe(2));
    const third = await client();
    await refusal(third, '"maxClientsPerKey"');
    await client({ key: keys[1] });
    await until(() => expect(r0.open.size).toBe(3));
    const fifth = await client({ key: keys[1] });
    await refusal(fifth, '"maxClients"');
    await fifth.close();

    await replica(1);
    await until(() => expect(r0.linkTo(1)).toBeDefined());
    await first.close();
    await until(() => expect(third.linkTo(0)).toBeDefined());
  });

  test('512 clients of one key fit', async () => {
    const setup = await newCluster(1);
    const server = await setup.replica(0, PATIENT);
    await Promise.all(Array.from({ length: 512 }, () => enter(setup, setup.clientKey)));
    expect(server.open.size).toBe(512);
  });

  test('one key cannot leave many large frames unfinished', async () => {
    const setup = await newCluster(1);
    const server = await setup.replica(0, PATIENT);
    const frame = Buffer.alloc(MAX_FRAME_BYTES - 1024);
    const whole = await enter(setup, setup.clientKey);
    whole.ws.send(frame);
    await until(() => expect(server.frames.length).toBe(1));
    for (let count = 0; count <= UNFINISHED_FRAMES_PER_KEY; count++) {
      (await enter(setup, setup.clientKey)).ws.send(frame, { fin: false });
    }
    await until(() => expect(server.history).toContain('closed client'));
    expect(server.open.size).toBe(UNFINISHED_FRAMES_PER_KEY + 1);
  });

  test('large frames on many links are read a little in each turn, and all arrive', async () => {
    const setup = await newCluster(1);
    const server = await setup.replica(0, PATIENT);
    const accepted = [];
    const note = ({ socket }) => accepted.push(socket);
    subscribe('net.server.socket', note);
    const links = await Promise.all(Array.from({ length: 12 }, () => enter(setup, setup.clientKey)));
    unsubscribe('net.server.socket', note);
    const bytesRead = () => accepted.reduce((sum, socket) => sum + socket.bytesRead, 0);
    for (const { ws } of links) ws.send(Buffer.alloc(4 * 2 ** 20));
    let most = 0;
    for (let before = bytesRead(); server.frames.length < links.length; before = bytesRead()) {
      await setImmediate();
      most = Math.max(most, bytesRead() - before);
    }
    // The ration, and three reads of each link before its pause takes hold.
    expect(most).toBeLessThanOrEqual(2 * 2 ** 20 + links.length * 3 * 2 ** 16);
    expect(bytesRead()).toBeGreaterThan(links.length * 4 * 2 ** 20);
  });

  test.each(['pong', 'probe'])(
    'a flood of the signal %s, which the replica never sees, ends the link',
    async (kind) => {
      const setup = await newCluster(1);
      const server = await setup.replica(0, PATIENT);
      const { ws } = await enter(setup, setup.clientKey);
      for (let count = 0; count < 5000; count++) {
        if (kind === 'pong') ws.pong();
        else ws.send('xpaxos/1 probe');
      }
      await until(() => expect(server.history).toContain('closed client'));
    },
  );

  test('a link that was closed is not read on', async () => {
    const setup = await newCluster(1);
    const server = await setup.replica(0, PATIENT);
    const { ws } = await enter(setup, setup.clientKey);
    await until(() => expect(server.open.size).toBe(1));
    ws.pause();
    for (const link of server.open) link.close();
    const frame = Buffer.alloc(2 ** 20);
    let taken = 0;
    while (!(await new Promise((resolve) => ws.send(frame, resolve)))) taken++;
    // The kernel's buffers hold a few.
    expect(taken).toBeLessThan(20);
  });

  test('the limits leave descriptors for the disk and for replicas', () => {
    expect(limitsWithin(1024, {})).toEqual({ maxHandshakes: 192, maxClients: 576, maxClientsPerKey: 512 });
    expect(limitsWithin(1024, { maxClients: 9000 }).maxClients).toBe(576);
    expect(limitsWithin(Infinity, {})).toEqual({
      maxHandshakes: 1024,
      maxClients: 4096,
      maxClientsPerKey: 1024,
    });
    if (process.platform === 'linux')
      expect(openFileLimit()).toBe(process.report.getReport().userLimits.open_files.soft);
  });
});
