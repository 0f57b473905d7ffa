import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const POLICY =
  "default-src 'self'; connect-src 'self' ws://127.0.0.1:*; img-src data:; frame-ancestors 'none'";

async function bundleScript(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [pathOf('public/app.ts')],
    bundle: true,
    platform: 'browser',
    format: 'esm',
    write: false,
    // These three find the built package in this checkout. An application that installs it needs none of them.
    absWorkingDir: pathOf('../../../..'),
    alias: { xpaxos: 'xpaxos' },
    tsconfigRaw: {},
  });
  return outputFiles[0]!.text;
}

/** Serves the page with the text of a cluster file and a key file, on a free port of loopback. Returns its URL. */
export async function servePage(cluster: string, key: string): Promise<string> {
  const files = new Map<string | undefined, readonly [type: string, body: string]>([
    ['/', ['text/html', readFileSync(pathOf('public/index.html'), 'utf8')]],
    ['/style.css', ['text/css', readFileSync(pathOf('public/style.css'), 'utf8')]],
    ['/app.js', ['text/javascript', await bundleScript()]],
    ['/cluster.json', ['application/json', cluster]],
    ['/client.key', ['application/json', key]],
  ]);
  const server = createServer(({ url, headers }, response) => {
    // Another site could point its own name at loopback, and then read the key.
    const isLocal = /^(127\.0\.0\.1|localhost):\d+$/.test(headers.host ?? '');
    const file = files.get(url?.split('?')[0]);
    if (!isLocal || !file) {
      response.writeHead(isLocal ? 404 : 403).end();
      return;
    }
    const [type, body] = file;
    response.writeHead(200, {
      'content-type': `${type}; charset=utf-8`,
      'content-security-policy': POLICY,
      'cache-control': 'no-store',
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
