import { badConfig } from '@xpaxos/core';
import type { Cluster, XPaxosError } from '@xpaxos/core';
import { hostOf } from './address.ts';

export function isLoopbackIp(ip: string | undefined): boolean {
  return /^((::ffff:)?127(\.\d+){3}|::1)$/.test(ip ?? '');
}

/** No name but `localhost` counts, whatever it resolves to today. On Node even that is checked on each connection. */
export function isLoopback(address: string): boolean {
  const host = hostOf(address);
  return host === 'localhost' || isLoopbackIp(host);
}

export function plaintextRefused(source: string, address: string): XPaxosError {
  return badConfig(
    source,
    `${address} is not loopback, and links there would not be encrypted. Make the cluster with \`xpaxos init --tls\`, ` +
      'or set each replica\'s "certificate" to "supplied" and give it your own; ' +
      'on a network that you trust, set "allowPlaintext": true in the cluster file',
  );
}

export function checkPlaintext({ replicas, allowPlaintext }: Cluster): void {
  if (allowPlaintext) return;
  const exposed = replicas.find(
    ({ address, certificate }) => certificate === undefined && !isLoopback(address),
  );
  if (exposed) throw plaintextRefused(`Replica ${exposed.id} has no "certificate"`, exposed.address);
}
