// The process that stands for the network: relay.ts <RelayPlan as JSON>. It binds and dials only loopback.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { Socket } from 'node:net';
import { DelayLine, Uplink } from './delay-line.ts';
import { messageCounter } from './message-counter.ts';
import type { Count } from './message-counter.ts';

interface End {
  readonly name: string;
  readonly site: string;
}

export interface Route {
  readonly port: number;
  readonly toPort: number;
  readonly dialer: End;
  readonly listener: End;
  readonly delayMs: number;
}

export interface RelayPlan {
  readonly routes: readonly Route[];
  /** In Mbit/s. */
  readonly uplink: number;
  /** Whoever connects here is sent the `Traffic`. */
  readonly trafficPort: number;
}

/** What each process has sent, by name. */
export type Traffic = Record<string, Count>;

const host = '127.0.0.1';
const SOCKET = { noDelay: true, allowHalfOpen: true };
const plan = JSON.parse(process.argv[2]!) as RelayPlan;
const uplinks: Record<string, Uplink> = {};
const traffic: Traffic = {};

function carry(from: Socket, to: Socket, sender: End, delayMs: number): void {
  const uplink = (uplinks[sender.site] ??= new Uplink(plan.uplink));
  const line = delayMs > 0 ? new DelayLine(uplink, delayMs) : undefined;
  line?.pipe(to);
  const next = line ?? to;
  from.on('data', messageCounter((traffic[sender.name] ??= { messages: 0, bytes: 0 })));
  // A reset or a refusal reaches the other end as late as data would.
  from.on('error', () => next.end()).pipe(next);
  to.on('finish', () => {
    if (from.destroyed) to.destroy();
  });
}

const servers = plan.routes.map(({ port, toPort, dialer, listener, delayMs }) =>
  createServer(SOCKET, (incoming) => {
    const outgoing = connect({ host, port: toPort, ...SOCKET });
    carry(incoming, outgoing, dialer, delayMs);
    carry(outgoing, incoming, listener, delayMs);
  }).listen(port, host),
);
servers.push(createServer((socket) => socket.end(JSON.stringify(traffic))).listen(plan.trafficPort, host));
await Promise.all(servers.map((server) => once(server, 'listening')));
console.error('ready');
