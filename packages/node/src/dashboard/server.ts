import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { messageOf, startClient } from '@xpaxos/core';
import { listen, LOOPBACK } from '../listen.ts';
import { wire, type HandleOptions } from '../open.ts';
import { GUARD_HEADERS, isOwnRequest } from './guard.ts';
import type { DashboardState } from './state.ts';
import { Watcher } from './watcher.ts';

/** The build puts the page beside the command. */
const PAGE = new URL('dashboard/', import.meta.url);
const FILES = [
  ['/', 'index.html', 'text/html'],
  ['/app.js', 'app.js', 'text/javascript'],
  ['/style.css', 'style.css', 'text/css'],
] as const;

/** The demo's buttons. */
export interface Controls {
  readonly sabotage: NonNullable<DashboardState['sabotage']>;
  /** Gives undefined if there is no such replica or action. */
  act(replica: string, action: string): Promise<void> | undefined;
}

export interface Dashboard extends AsyncDisposable {
  readonly url: string;
  readonly watcher: Watcher;
}

function send(response: ServerResponse, status: number, body: string, type = 'text/plain'): void {
  response.writeHead(status, { ...GUARD_HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
}

function stream(response: ServerResponse, watcher: Watcher, controls: Controls | undefined): void {
  const push = (): void => {
    // Each state is whole, so a page that does not keep up just misses some.
    if (response.writableNeedDrain) return;
    response.write(`data: ${JSON.stringify({ ...watcher.state, sabotage: controls?.sabotage })}\n\n`);
  };
  response.writeHead(200, { ...GUARD_HEADERS, 'content-type': 'text/event-stream' });
  response.on('close', () => watcher.listeners.delete(push));
  watcher.listeners.add(push);
  push();
}

function act(response: ServerResponse, path: string, controls: Controls | undefined): void {
  const [, replica = '', action = ''] = /^\/replicas\/(\w+)\/(\w+)$/.exec(path) ?? [];
  const acting = controls?.act(replica, action);
  if (!acting) return send(response, 404, 'There is no such action.');
  acting.then(
    () => send(response, 200, 'Done.'),
    (error: unknown) => send(response, 409, messageOf(error)),
  );
}

/** Serves the page on loopback. The key stays in this process. */
export async function openDashboard(
  options: HandleOptions,
  port: number,
  controls?: Controls,
): Promise<Dashboard> {
  const files = new Map<string, { body: string; type: string }>(
    FILES.map(([path, name, type]) => [path, { body: readFileSync(new URL(name, PAGE), 'utf8'), type }]),
  );
  const watcher = await startClient(wire(options), Watcher);
  const answer = (request: IncomingMessage, response: ServerResponse): void => {
    const path = request.url?.split('?')[0] ?? '';
    if (!isOwnRequest(request))
      return send(response, 403, 'Open the dashboard at the address that it printed.');
    if (request.method === 'POST') return act(response, path, controls);
    if (path === '/events') return stream(response, watcher, controls);
    const file = files.get(path);
    const body = file?.body ?? watcher.timeline.proofAt(path.slice(1));
    if (body === undefined) send(response, 404, 'There is no such page.');
    else send(response, 200, body, file?.type);
  };
  const server = await listen({ host: LOOPBACK, port }, '--port', answer).catch(async (error: unknown) => {
    await watcher.close();
    throw error;
  });
  return {
    url: server.url,
    watcher,
    [Symbol.asyncDispose]() {
      server[Symbol.dispose]();
      return watcher.close();
    },
  };
}
