import { badConfig } from '@xpaxos/core';
import type { ReplicaConfig } from '@xpaxos/core';

/** Links have a path of their own, which sets them apart on a server that an application shares. */
export const LINK_PATH = '/xpaxos';

export function linkUrl({ address, certificate }: ReplicaConfig): string {
  return `${certificate === undefined ? 'ws' : 'wss'}://${address}${LINK_PATH}`;
}

/** Without brackets, and with an IP address in its canonical form. */
export function hostOf(address: string): string {
  return new URL(`ws://${address}`).hostname.replace(/^\[|\]$/g, '');
}

export function checkAddress(address: string): void {
  if (/^[^\s/?#@]+:\d+$/.test(address) && URL.canParse(`ws://${address}`)) return;
  throw badConfig(
    JSON.stringify(address),
    'it is not an address. Write host:port, with an IPv6 host in brackets',
  );
}
