import { XPaxosError } from '@xpaxos/core';
import type { ReplicaConfig, Transport } from '@xpaxos/core';
import { linkUrl } from '../links/address.ts';
import { MeshTransport } from '../links/mesh-transport.ts';
import { defaultHandshakeMs, defaultSilenceMs } from '../links/timing.ts';
import { BrowserSocket } from './browser-socket.ts';

/** After many failed dials, as to a replica that is down, Chromium holds each new one back this long. */
const THROTTLE_MS = 5000;

/** A page hears nothing of a frame until all of it has arrived, so the limit must cover a slow download. */
const LEAST_SILENCE_MS = 30_000;

function dial(replica: ReplicaConfig): WebSocket {
  try {
    return new WebSocket(linkUrl(replica));
  } catch (error) {
    const problem =
      typeof WebSocket === 'undefined'
        ? 'there is no built-in WebSocket here. On Node, import from "xpaxos" without the "browser" condition'
        : 'the browser forbids it. A page served over https may open plain ws:// only to loopback. Give the replicas certificates, or call the cluster from your server';
    throw new XPaxosError('BAD_CONFIG', `Cannot dial ${replica.address}: ${problem}.`, { cause: error });
  }
}

/** A client's links over the built-in WebSocket. The browser checks the certificates. */
export function browserTransport(): Transport {
  return new MeshTransport(({ cluster: { deltaMs }, maxFrameBytes }) => {
    const limits = { maxFrameBytes, silenceMs: Math.max(LEAST_SILENCE_MS, defaultSilenceMs(deltaMs)) };
    return {
      network: { connect: (replica) => new BrowserSocket(dial(replica), limits) },
      handshakeMs: defaultHandshakeMs(deltaMs) + THROTTLE_MS,
    };
  });
}
