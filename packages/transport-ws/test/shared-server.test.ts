import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { UNANSWERED_UPGRADE_MS } from '../src/node/foreign-upgrades.ts';
import { listening, newCluster, portOf, until } from './harness.ts';

const echo = (ws) => ws.on('message', (data) => ws.send(String(data)));
const route = async (request, response) =>
  response.end(`${request.method} ${request.url} ${await text(request)}`);

/** An application that listens at the address of a lone replica. */
async function application(server = createServer(route)) {
  const setup = await newCluster(1);
  const address = await listening(server, portOf(setup.addresses[0]));
  return { ...setup, server, address };
}

async function expectEcho(ws) {
  ws.send('hello');
  expect(String((await once(ws, 'message'))[0])).toBe('hello');
}

async function chat(address, path = '/chat') {
  const ws = new WebSocket(`ws://${address}${path}`);
  onTestFinished(() => ws.terminate());
  await once(ws, 'open');
  return ws;
}

async function expectLink(replica, client) {
  await until(() => expect(client.linkTo(0)).toBeDefined());
  const frames = replica.frames.length;
  client.linkTo(0).send(Uint8Array.of(7));
  await until(() => expect(replica.frames.slice(frames)).toEqual([Uint8Array.of(7)]));
}

function askToUpgrade(address, line, protocol, rest = '\r\n') {
  const tcp = connect(portOf(address), '127.0.0.1');
  tcp.write(`${line} HTTP/1.1\r\nHost: app\r\nConnection: Upgrade\r\nUpgrade: ${protocol}\r\n${rest}`);
  return tcp;
}

const APPLICATIONS = {
  'destroys upgrades that it does not know': (server) => {
    const sockets = new WebSocketServer({ noServer: true });
    server.on('upgrade', (request, tcp, head) => {
      if (request.url === '/chat') sockets.handleUpgrade(request, tcp, head, echo);
      else tcp.destroy();
    });
  },
  'refuses other paths': (server) => new WebSocketServer({ server, path: '/chat' }).on('connection', echo),
  'takes every upgrade': (server) => new WebSocketServer({ server }).on('connection', echo),
};

describe.each(Object.entries(APPLICATIONS))('beside an application that %s', (_, addSockets) => {
  test.each(['before', 'after'])('and began %s the replica, both get their own', async (when) => {
    const { server, address, replica, client } = await application();
    if (when === 'before') addSockets(server);
    const r0 = await replica(0, { server });
    if (when === 'after') addSockets(server);
    await expectLink(r0, await client());
    await expectEcho(await chat(address));
    expect(await (await fetch(`http://${address}/xpaxos`)).text()).toBe('GET /xpaxos ');
  });
});

test.each(['/', '/xpaxos/chat', '/xpaxos2'])("an upgrade to %s is the application's", async (path) => {
  const { server, address, replica } = await application();
  APPLICATIONS['takes every upgrade'](server);
  await replica(0, { server });
  await expectEcho(await chat(address, path));
});

describe('a foreign upgrade', () => {
  test('reaches the routes with its body, and then ends, if the application takes no upgrades', async () => {
    const { server, address, replica } = await application();
    await replica(0, { server });
    const posted = askToUpgrade(address, 'POST /xpaxos', 'h2c', 'Content-Length: 9\r\n\r\nsent');
    await once(server, 'request');
    posted.write(' late');
    expect(await text(posted)).toMatch(/^HTTP\/1.1 200 .*POST \/xpaxos sent late$/s);
    expect(await text(askToUpgrade(address, 'GET /chat', 'websocket'))).toMatch(/GET \/chat $/);
  });

  test('ends at once if there are no routes either', async () => {
    const { server, address, replica } = await application(createServer());
    await replica(0, { server });
    expect(await text(askToUpgrade(address, 'GET /chat', 'websocket'))).toBe('');
  });

  test('ends if the application ignores it, but not if it answers late', async () => {
    const { server, address, replica } = await application();
    await replica(0, { server });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const ignored = askToUpgrade(address, 'GET /other', 'websocket');
    await once(server, 'upgrade');
    const opening = chat(address);
    const [request, tcp, head] = await once(server, 'upgrade');

    vi.advanceTimersByTime(UNANSWERED_UPGRADE_MS - 1);
    new WebSocketServer({ noServer: true }).handleUpgrade(request, tcp, head, echo);
    vi.advanceTimersByTime(1);
    expect(await text(ignored)).toBe('');
    await expectEcho(await opening);
  });
});

test('an upgrade to our path that never proves a key is ended', async () => {
  const { server, address, replica } = await application();
  await replica(0, { server, handshakeMs: 200 });
  expect((await once(await chat(address, '/xpaxos'), 'close'))[0]).toBe(1006);
});

test('closing ends the links and leaves the server as it was, ready for another replica', async () => {
  const { server, address, replica, client } = await application();
  APPLICATIONS['refuses other paths'](server);
  const hooks = () => [server.emit, server.eventNames().map((name) => [name, server.listeners(name)])];
  const before = hooks();
  const [first, caller, ws] = [await replica(0, { server }), await client(), await chat(address)];
  await expectLink(first, caller);
  await expect(replica(0, { server })).rejects.toThrow('another replica is using it');

  await first.close();
  expect(hooks()).toEqual(before);
  await until(() => expect(caller.history).toEqual(['opened 0', 'closed 0']));
  await expectEcho(ws);
  await expectLink(await replica(0, { server }), caller);
});

test('closing keeps a wrapper that was put on `emit` later', async () => {
  const { server, address, replica } = await application();
  APPLICATIONS['takes every upgrade'](server);
  const r0 = await replica(0, { server });
  const traced = (server.emit = vi.fn(server.emit));
  await r0.close();
  await expectEcho(await chat(address, '/xpaxos'));
  expect(traced.mock.calls.map(([event]) => event)).toContain('upgrade');
});
