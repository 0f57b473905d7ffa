import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Signer } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';

export const ROLES = ['passive', 'follower', 'primary'] as const;
export type Role = (typeof ROLES)[number];
type Party = Role | 'client';

/** A bundle of payloads follows it as a binary frame, on every hop but the last. */
export interface Header {
  /** How many writes there have been, with this bundle. */
  readonly last: number;
  readonly signatures: Partial<Record<Party, string>>;
}

// The keys guard nothing: only the cost of using them matters here.
const SIGNERS = Object.fromEntries(
  [...ROLES, 'client'].map((party) => [party, nativeCrypto.signer(nativeCrypto.hash(party))]),
) as Record<Party, Signer>;

export function signed({ last, signatures }: Header, hash: string, party: Party): string {
  return JSON.stringify({
    last,
    signatures: { ...signatures, [party]: SIGNERS[party].sign(`${last} ${hash}`) },
  });
}

export function verify({ last, signatures }: Header, hash: string, parties: readonly Party[]): void {
  for (const party of parties) {
    if (!nativeCrypto.verify(SIGNERS[party].publicKey, `${last} ${hash}`, signatures[party] ?? '')) {
      throw new Error(`The ${party}'s signature on write ${last} is wrong.`);
    }
  }
}

export const portOf = (basePort: number, role: Role): number => basePort + ROLES.indexOf(role);

export async function dial(basePort: number, role: Role): Promise<WebSocket> {
  // A mask of zeros lets ws skip a copy of each frame.
  const socket = new WebSocket(`ws://127.0.0.1:${portOf(basePort, role)}`, {
    generateMask: (mask) => mask.fill(0),
  });
  await once(socket, 'open');
  return socket;
}
