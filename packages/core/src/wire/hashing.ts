import type { Crypto, Hash } from '../ports.ts';

/** Says what a protocol that is compared with XPaxos may leave unhashed. XPaxos leaves nothing. */
export interface SparingCrypto extends Crypto {
  /** Names a bundle by its encoded header, in place of a hash of its body. */
  readonly nameBundle?: (header: Uint8Array) => Hash;
  /** Used for the hashes of results, which only receipts need. */
  readonly forResults?: Crypto;
}
