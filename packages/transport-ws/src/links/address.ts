import { XPaxosError } from '@xpaxos/core';

/** Links have a path of their own, which sets them apart on a server that an application shares. */
export const LINK_PATH = '/xpaxos';

export function linkUrl(address: string): string {
  return `ws://${address}${LINK_PATH}`;
}

export function checkAddress(address: string): void {
  if (/^[^\s/?#@]+:\d+$/.test(address) && URL.canParse(linkUrl(address))) return;
  throw new XPaxosError(
    'BAD_CONFIG',
    `${JSON.stringify(address)} is not an address. Write host:port, with an IPv6 host in brackets.`,
  );
}
