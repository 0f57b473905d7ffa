import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Signer } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';

export const ROLES = ['passive', 'follower', 'primary'] as const;
export type Role = (typeof ROLES)[number];
type Party = Role | 'client';

/** A bundle is full at this size, and so is an entry. */
export const FULL_BYTES = 512 * 1024;

/** What a client says of the payloads in the binary frame that follows. */
export interface Bundle {
  readonly client: number;
  readonly writes: number;
  readonly bytes: number;
  readonly signature: string;
}

/** What the primary says of the bundles in the binary frame that follows. */
export interface Entry {
  readonly bundles: readonly Bundle[];
  readonly signature: string;
}

/** From the follower, for each bundle. It has no proof that the bundle is in the entry, which only saves work. */
export interface Reply {
  /** How many writes there have been, with this bundle. */
  readonly last: number;
  readonly digest: string;
  readonly primary: string;
  readonly follower: string;
}

// The keys guard nothing: only the cost of using them matters here.
const SIGNERS = Object.fromEntries(
  [...ROLES, 'client'].map((party) => [party, nativeCrypto.signer(nativeCrypto.hash(party))]),
) as Record<Party, Signer>;

export const sign = (party: Party, digest: string): string => SIGNERS[party].sign(digest);

export function verify(party: Party, digest: string, signature: string): void {
  if (!nativeCrypto.verify(SIGNERS[party].publicKey, digest, signature)) {
    throw new Error(`A signature of the ${party} is wrong.`);
  }
}

export const portOf = (basePort: number, role: Role): number => basePort + ROLES.indexOf(role);

/** A client gives its number, so that the follower knows where its replies go. */
export async function dial(basePort: number, role: Role, client?: number): Promise<WebSocket> {
  // A mask of zeros lets ws skip a copy of each frame.
  const socket = new WebSocket(`ws://127.0.0.1:${portOf(basePort, role)}/${client ?? ''}`, {
    generateMask: (mask) => mask.fill(0),
  });
  await once(socket, 'open');
  return socket;
}

export const joined = (parts: readonly Uint8Array[]): Uint8Array =>
  parts.length === 1 ? parts[0]! : Buffer.concat(parts);
