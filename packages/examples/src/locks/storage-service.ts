import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import { compareTokens, Token } from './token.ts';

const Write = v.strictObject({ token: Token, text: v.string() });

export interface StorageService extends AsyncDisposable {
  readonly url: string;
  readonly lines: readonly string[];
}

/** What the lock protects. It has no clock and never asks the cluster: the highest token so far is enough. */
export async function startStorageService(): Promise<StorageService> {
  const lines: string[] = [];
  let highest: Token | undefined;

  async function write(request: IncomingMessage): Promise<number> {
    const { token, text } = v.parse(Write, await json(request));
    // No await between the check and the write, or a newer holder could come between them.
    if (highest && compareTokens(token, highest) < 0) return 409;
    highest = token;
    lines.push(text);
    return 204;
  }

  const server = createServer((request, response) => {
    // A worker that was paused would write into a connection that had timed out meanwhile.
    response.setHeader('connection', 'close');
    void write(request)
      .catch(() => 400)
      .then((status) => response.writeHead(status).end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    lines,
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}
