import { XPaxosError } from '@xpaxos/core';
import type { Transport } from '@xpaxos/core';
import { linkUrl } from '../links/address.ts';
import { MeshTransport } from '../links/mesh-transport.ts';
import { defaultHandshakeMs, defaultSilenceMs } from '../links/timing.ts';
import { BrowserSocket } from './browser-socket.ts';

/** After many failed dials, as to a replica that is down, Chromium holds each new one back this long. */
const THROTTLE_MS = 5000;

/** A page hears nothing of a frame until all of it has arrived, so the limit must cover a slow download. */
const LEAST_SILENCE_MS = 30_000;

function dial(address: string): WebSocket {
  try {
    return new WebSocket(linkUrl(address));
  } catch (error) {
    const problem =
      typeof WebSocket === 'undefined'
        ? 'there is no built-in WebSocket here. On Node, import from "xpaxos" without the "browser" condition'
        : 'the browser forbids it. Links are plain ws://, which a page served over https may open only to loopback. Serve the page over http, or call the cluster from your server';
    throw new XPaxosError('BAD_CONFIG', `Cannot dial ${address}: ${problem}.`, { cause: error });
  }
}

/** A client's links over the built-in WebSocket. They are not encrypted. */
export function browserTransport(): Transport {
  return new MeshTransport(({ cluster: { deltaMs }, maxFrameBytes }) => {
    const limits = { maxFrameBytes, silenceMs: Math.max(LEAST_SILENCE_MS, defaultSilenceMs(deltaMs)) };
    return {
      network: { connect: (address) => new BrowserSocket(dial(address), limits) },
      handshakeMs: defaultHandshakeMs(deltaMs) + THROTTLE_MS,
    };
  });
}
