import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** The first of `count` free loopback ports in a row, below those given to outgoing connections. */
export async function freePortRange(count: number): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const first = randomInt(10_000, 20_000);
    const servers = Array.from({ length: count }, (_, at) => createServer().listen(first + at, '127.0.0.1'));
    const results = await Promise.allSettled(servers.map((server) => once(server, 'listening')));
    await Promise.all(servers.map((server) => once(server.close(), 'close')));
    const failure = results.find((result) => result.status === 'rejected');
    if (!failure) return first;
    if (attempt === 20) throw new Error(`Found no free ports on loopback (${String(failure.reason)}).`);
  }
}
