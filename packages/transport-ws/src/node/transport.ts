import type { Transport } from '@xpaxos/core';
import { MeshTransport } from '../links/mesh-transport.ts';
import { defaultHandshakeMs, defaultSilenceMs } from '../links/timing.ts';
import { limitsWithin, openFileLimit } from './descriptors.ts';
import { NodeNetwork } from './network.ts';
import { checkOptions, type WebSocketTransportOptions } from './options.ts';
import { shareable } from './shared-server.ts';

/** Links over WebSockets, on which both ends prove their keys. The cluster file says which are TLS. */
export function webSocketTransport(settings: WebSocketTransportOptions = {}): Transport {
  checkOptions(settings);
  const server = settings.server === undefined ? undefined : shareable(settings.server);
  const connections = settings.connections ?? {};
  return new MeshTransport(({ cluster: { deltaMs, allowPlaintext = false }, maxFrameBytes }) => {
    const { silenceMs = defaultSilenceMs(deltaMs), handshakeMs = defaultHandshakeMs(deltaMs) } = connections;
    return {
      network: new NodeNetwork({ ...settings, server, maxFrameBytes, silenceMs, allowPlaintext }),
      handshakeMs,
      limits: limitsWithin(openFileLimit(), connections),
    };
  });
}
