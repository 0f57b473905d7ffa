import type { Socket as TcpSocket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { ReplicaConfig } from '@xpaxos/core';
import { pinOf } from './pin.ts';

/** Before 1.3, a man in the middle could give two sessions the same exported key. */
export const TLS_VERSION = 'TLSv1.3';

/**
 * What both ends sign of a TLS session with `listener`: its RFC 9266 channel binding, and whether the certificate
 * is the pinned one. So a dialer takes another only if the replica says, on this session, that it shows another.
 */
export function bindingOf(
  tcp: TcpSocket,
  side: 'dialer' | 'listener',
  listener: ReplicaConfig,
): string | undefined {
  if (!(tcp instanceof TLSSocket)) return undefined;
  const shown = side === 'dialer' ? tcp.getPeerX509Certificate() : tcp.getX509Certificate();
  const exported = tcp.exportKeyingMaterial(32, 'EXPORTER-Channel-Binding', Buffer.alloc(0));
  return `${exported.toString('hex')} ${shown && pinOf(shown) === listener.certificate ? 'pinned' : 'supplied'}`;
}
