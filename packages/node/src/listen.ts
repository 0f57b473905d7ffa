import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { messageOf, XPaxosError } from '@xpaxos/core';

export const LOOPBACK = '127.0.0.1';

/** These share their file descriptors with a replica's links and log. */
const MAX_CONNECTIONS = 64;
const LIMITS = { headersTimeout: 5000, requestTimeout: 5000, connectionsCheckingInterval: 5000 };

export interface Address {
  readonly host: string;
  /** 0 takes a free one. */
  readonly port: number;
}

export interface Listening extends Disposable {
  /** It ends with a slash. */
  readonly url: string;
}

/** Serves HTTP until it is disposed of. `option` is the one that the user can correct. */
export async function listen(
  { host, port }: Address,
  option: string,
  listener: RequestListener,
): Promise<Listening> {
  const server = createServer(LIMITS, listener);
  server.maxConnections = MAX_CONNECTIONS;
  const name = isIPv6(host) ? `[${host}]` : host;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code ?? messageOf(cause);
    const message = `Cannot listen on ${name}:${port} (${why}). Stop the process that holds the port, or change ${option}.`;
    throw new XPaxosError('ADDRESS_UNAVAILABLE', message, { cause });
  }
  // A failed accept, as when descriptors run out, must not end the process.
  server.on('error', () => undefined);
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
