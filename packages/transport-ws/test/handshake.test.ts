import { on, once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { nativeCrypto as crypto } from '@xpaxos/crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { decode, encode, signedText } from '../src/links/messages.ts';
import { listening, newCluster, newKey, portOf, until } from './harness.ts';

const PATIENT = { handshakeMs: 600_000 };

function conversation(ws) {
  const messages = on(ws, 'message');
  onTestFinished(() => ws.terminate());
  const hear = async () => decode(String((await messages.next()).value[0]));
  const ask = (message) => {
    ws.send(message.kind ? encode(message) : message);
    return hear();
  };
  return { ws, hear, ask };
}

async function dialByHand(address) {
  const ws = new WebSocket(`ws://${address}`);
  await once(ws, 'open');
  return conversation(ws);
}

async function listenByHand(address, onConnection) {
  const server = createServer();
  new WebSocketServer({ server }).on('connection', onConnection);
  await listening(server, portOf(address));
}

const helloOf = ({ cluster, keys }, changes) => ({
  kind: 'hello',
  cluster: cluster.id,
  role: 'replica',
  dialer: keys[1].signer.publicKey,
  listener: keys[0].signer.publicKey,
  nonce: crypto.random(16),
  ...changes,
});

const proofOf = ({ signer }, hello, nonce) => ({
  kind: 'proof',
  signature: signer.sign(signedText('dialer', hello, nonce)),
});

async function firstFailure(end) {
  await until(() => expect(end.failures).not.toEqual([]));
  expect(end.history).toEqual([]);
  return end.failures[0];
}

test('the signed text is fixed', () => {
  const hello = { cluster: 'C', role: 'client', dialer: 'D', listener: 'L', nonce: 'N1' };
  expect(signedText('dialer', hello, 'N2')).toBe('xpaxos/1 link C dialer client D L N1 N2');
});

describe('who gets in', () => {
  test("a client's key, and a replica's key as a client, even on that replica", async () => {
    const { replica, client, keys, clientKey } = await newCluster(2);
    const [r0] = [await replica(0), await replica(1)];
    const callers = [clientKey, ...keys];
    for (const key of callers) await client({ key });
    await until(() => expect(r0.open.size).toBe(4));
    const clients = [...r0.open].filter((link) => link.replica === undefined).map(({ peer }) => peer);
    expect(clients.sort()).toEqual(callers.map(({ signer }) => signer.publicKey).sort());
    expect(r0.linkTo(1).peer).toBe(keys[1].signer.publicKey);
    expect(r0.history).not.toContain('closed 1');
  });

  test('no key from outside the cluster', async () => {
    const { replica, client } = await newCluster(1);
    const server = await replica(0);
    expect(await firstFailure(await client({ key: newKey() }))).toMatchObject({
      code: 'UNAUTHORIZED',
      message: expect.stringContaining('does not admit this key'),
    });
    expect(server.history).toEqual([]);
  });

  test('nobody with the file of another cluster', async () => {
    const { replica, client, cluster } = await newCluster(1);
    await replica(0);
    const stranger = await client({ cluster: { ...cluster, id: crypto.random(16) } });
    expect(await firstFailure(stranger)).toMatchObject({ code: 'WRONG_CLUSTER' });
  });

  test('nobody who expects another replica at the address', async () => {
    const { replica, client, cluster } = await newCluster(1);
    await replica(0);
    const replicas = [{ ...cluster.replicas[0], publicKey: newKey().signer.publicKey }];
    expect(await firstFailure(await client({ cluster: { ...cluster, replicas } }))).toMatchObject({
      code: 'WRONG_CLUSTER',
      message: expect.stringContaining('another key'),
    });
  });

  test("neither a client's key nor the listener's own as a replica", async () => {
    const setup = await newCluster(2);
    await setup.replica(0);
    for (const { signer } of [setup.clientKey, setup.keys[0]]) {
      const { ask } = await dialByHand(setup.addresses[0]);
      expect(await ask(helloOf(setup, { dialer: signer.publicKey }))).toEqual({
        kind: 'refuse',
        reason: 'key',
      });
    }
  });
});

describe('a proof', () => {
  const BAD_SIGNATURE = { kind: 'refuse', reason: 'signature' };

  test('works once and cannot be replayed', async () => {
    const setup = await newCluster(2);
    await setup.replica(0);
    const hello = helloOf(setup);
    const [first, second] = [await dialByHand(setup.addresses[0]), await dialByHand(setup.addresses[0])];
    const proof = proofOf(setup.keys[1], hello, (await first.ask(hello)).nonce);
    expect(await first.ask(proof)).toEqual({ kind: 'welcome' });
    await second.ask(hello);
    expect(await second.ask(proof)).toEqual(BAD_SIGNATURE);
  });

  test("cannot be the listener's own signature", async () => {
    const setup = await newCluster(2);
    await setup.replica(0);
    const { ask } = await dialByHand(setup.addresses[0]);
    const { signature } = await ask(
      helloOf(setup, { role: 'client', dialer: setup.keys[0].signer.publicKey }),
    );
    expect(await ask({ kind: 'proof', signature })).toEqual(BAD_SIGNATURE);
  });

  test.each([
    ['cluster', { cluster: 'a'.repeat(32) }],
    ['replica', { listener: 'a'.repeat(64) }],
    ['role', { role: 'client' }],
    ['nonce', { nonce: 'a'.repeat(32) }],
  ])('made for another %s is refused', async (_, change) => {
    const setup = await newCluster(2);
    const server = await setup.replica(0);
    const hello = helloOf(setup);
    const { ask } = await dialByHand(setup.addresses[0]);
    const { nonce } = await ask(hello);
    expect(await ask(proofOf(setup.keys[1], { ...hello, ...change }, nonce))).toEqual(BAD_SIGNATURE);
    expect(server.history).toEqual([]);
  });

  test('cannot replace a link that opened while it was on its way', async () => {
    const setup = await newCluster(2);
    const server = await setup.replica(0, PATIENT);
    const hello = helloOf(setup);
    const { ws, ask } = await dialByHand(setup.addresses[0]);
    const { nonce } = await ask(hello);
    await setup.replica(1);
    await until(() => expect(server.history).toEqual(['opened 1']));
    ws.send(encode(proofOf(setup.keys[1], hello, nonce)));
    await until(() => expect(ws.readyState).toBe(WebSocket.CLOSED));
    expect(server.history).toEqual(['opened 1']);
  });

  test('that crosses the dial of a lower replica is refused, but only once', async () => {
    const setup = await newCluster(2);
    let unanswered;
    await listenByHand(setup.addresses[1], async (ws) => {
      const { hear, ask } = conversation(ws);
      const nonce = crypto.random(16);
      const signature = setup.keys[1].signer.sign(signedText('listener', await hear(), nonce));
      unanswered = await ask({ kind: 'challenge', nonce, signature });
    });
    await setup.replica(0, PATIENT);
    await until(() => expect(unanswered?.kind).toBe('proof'));
    for (const verdict of [{ kind: 'refuse', reason: 'crossed' }, { kind: 'welcome' }]) {
      const hello = helloOf(setup);
      const { ask } = await dialByHand(setup.addresses[0]);
      expect(await ask(proofOf(setup.keys[1], hello, (await ask(hello)).nonce))).toEqual(verdict);
    }
  });
});

describe('a dialer', () => {
  test.each([
    ['a forged challenge', `xpaxos/1 challenge ${'a'.repeat(32)} ${'b'.repeat(128)}`, 'UNAUTHORIZED'],
    ['a welcome without a challenge', 'xpaxos/1 welcome', 'UNREACHABLE'],
    ['an unproven claim of crossed dials', 'xpaxos/1 refuse crossed', 'UNREACHABLE'],
    ['another version', 'xpaxos/2 anything', 'UNSUPPORTED_VERSION'],
    ['a refusal of its version', 'xpaxos/1 refuse version', 'UNSUPPORTED_VERSION'],
    ['control text', 'xpaxos/1 refuse \u001b[2J\nPEER', 'UNREACHABLE'],
    ['a long text', 'PEER'.repeat(100_000), 'UNREACHABLE'],
    ['a frame', Buffer.from('PEER'), 'UNREACHABLE'],
  ])('reports %s in its own words', async (_, answer, code) => {
    const { client, addresses } = await newCluster(1);
    await listenByHand(addresses[0], (ws) =>
      ws.on('error', () => undefined).on('message', () => ws.send(answer)),
    );
    const failure = await firstFailure(await client(PATIENT));
    expect(failure.code).toBe(code);
    expect(failure.message).toMatch(/^[ -~]{1,300}$/);
    expect(failure.message).not.toContain('PEER');
  });

  test.each([
    ['a web server', (_, response) => response.writeHead(404).end(), '404'],
    ['a server that never answers', () => undefined, 'no handshake within 500 ms'],
  ])('gives up on %s', async (_, handler, cause) => {
    const { client, addresses } = await newCluster(1);
    await listening(createServer(handler), portOf(addresses[0]));
    expect(await firstFailure(await client({ handshakeMs: 500 }))).toMatchObject({
      code: 'UNREACHABLE',
      message: expect.stringContaining(cause),
    });
  });
});

describe('before the handshake a listener', () => {
  test.each([
    ['xpaxos/2 hello', 'version'],
    ['xpaxos/1 hello', 'malformed'],
    ['xpaxos/1 constructor', 'malformed'],
    [`xpaxos/1 proof ${'a'.repeat(128)}`, 'malformed'],
    [Buffer.of(1, 2, 3), 'malformed'],
  ])('refuses %j', async (message, reason) => {
    const { replica, addresses } = await newCluster(1);
    const server = await replica(0);
    const { ask } = await dialByHand(addresses[0]);
    expect(await ask(message)).toEqual({ kind: 'refuse', reason });
    expect([server.history, server.frames]).toEqual([[], []]);
  });

  test('does not wait for the rest of a long frame', async () => {
    const { replica, addresses } = await newCluster(1);
    await replica(0, PATIENT);
    const { ws } = await dialByHand(addresses[0]);
    ws.send(Buffer.alloc(4096), { fin: false });
    expect((await once(ws, 'close'))[0]).toBe(1006);
  });

  test('ends connections that say nothing', async () => {
    const { replica, addresses } = await newCluster(1);
    await replica(0, { handshakeMs: 500 });
    const tcp = connect(portOf(addresses[0]), '127.0.0.1').resume();
    const { ws } = await dialByHand(addresses[0]);
    await until(() => expect([tcp.closed, ws.readyState]).toEqual([true, WebSocket.CLOSED]));
  });

  test('holds a bounded number of connections, and a client still gets in', async () => {
    const { replica, client, addresses } = await newCluster(1);
    await replica(0, { ...PATIENT, maxHandshakes: 4 });
    const idle = Array.from({ length: 10 }, () => connect(portOf(addresses[0]), '127.0.0.1').resume());
    await until(() => expect(idle.filter(({ closed }) => !closed).length).toBe(4));
    const caller = await client();
    await until(() => expect(caller.history).toEqual(['opened 0']));
  });

  test('tells a plain HTTP request what it is', async () => {
    const { replica, addresses } = await newCluster(1);
    await replica(0);
    const response = await fetch(`http://${addresses[0]}/`);
    expect([response.status, await response.text()]).toEqual([
      426,
      expect.stringContaining('xpaxos replica'),
    ]);
  });
});
