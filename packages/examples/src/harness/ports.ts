import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** The UDP port of the same number stays bound, so that no other caller takes it before its replica listens. */
async function claim(port: number): Promise<boolean> {
  const marker = createSocket('udp4').unref();
  const server = createServer();
  try {
    await once(marker.bind(port, '127.0.0.1'), 'listening');
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    marker.close();
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
  await once(server.close(), 'close');
  return true;
}

/** These lie below the ephemeral range, so no outgoing connection takes one while its replica is down. */
export async function freePorts(count: number): Promise<number[]> {
  const ports = new Set<number>();
  while (ports.size < count) {
    const port = randomInt(20_000, 30_000);
    if (await claim(port)) ports.add(port);
  }
  return [...ports];
}
