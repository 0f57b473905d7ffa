import type { Crypto } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';

const PADDING = '0'.repeat(64);

function tag(publicKey: string, text: string): string {
  return nativeCrypto.hash(publicKey + text) + PADDING;
}

/**
 * Real hashes, and signatures that anyone could compute but that simulated liars make only with keys they hold.
 * It is some thirty times as fast as Ed25519, and is for the simulator alone.
 */
export const standInCrypto: Omit<Crypto, 'random'> = {
  hash: (data) => nativeCrypto.hash(data),
  signer(secretKey) {
    const publicKey = nativeCrypto.hash(secretKey);
    return { publicKey, sign: (text) => tag(publicKey, text) };
  },
  verify: (publicKey, text, signature) => signature === tag(publicKey, text),
  isValidKey: () => true,
};
