import { hash, randomBytes } from 'node:crypto';
import type { Crypto, PublicKey, Signature, Signer } from '@xpaxos/core';
import sodium from 'sodium-native';
import { checkSecretKey, isHex } from './hex.ts';

// Every call is synchronous, so all of them can share these.
const keyBytes = Buffer.alloc(32);
const signatureBytes = Buffer.alloc(64);
const textBytes = Buffer.alloc(4096);

/** Valid until the next call. */
function utf8(text: string): Uint8Array {
  const surelyFits = text.length * 3 <= textBytes.length;
  return surelyFits ? textBytes.subarray(0, textBytes.write(text)) : Buffer.from(text);
}

function signer(secretKey: string): Signer {
  checkSecretKey(secretKey);
  // Not `Buffer.from`, which would leave the seed in a pool that other buffers expose.
  const seed = Buffer.alloc(32, secretKey, 'hex');
  const expandedKey = Buffer.alloc(64);
  sodium.crypto_sign_seed_keypair(keyBytes, expandedKey, seed);
  return {
    publicKey: keyBytes.toString('hex'),
    sign(text: string): Signature {
      sodium.crypto_sign_detached(signatureBytes, utf8(text), expandedKey);
      return signatureBytes.toString('hex');
    },
  };
}

// Some versions of libsodium multiply the equation by the cofactor. Upgrade sodium-native only if
// one-verdict.test.ts still passes.
function verify(publicKey: PublicKey, text: string, signature: Signature): boolean {
  if (!isHex(publicKey, 32) || !isHex(signature, 64)) return false;
  keyBytes.write(publicKey, 'hex');
  signatureBytes.write(signature, 'hex');
  return sodium.crypto_sign_verify_detached(signatureBytes, utf8(text), keyBytes);
}

function isValidKey(publicKey: PublicKey): boolean {
  if (!isHex(publicKey, 32)) return false;
  keyBytes.write(publicKey, 'hex');
  return sodium.crypto_core_ed25519_is_valid_point(keyBytes);
}

/** Ed25519 from libsodium and SHA-256 from `node:crypto`. The default on Node. */
export const nativeCrypto: Crypto = {
  hash: (data) => hash('sha256', data, 'hex'),
  signer,
  verify,
  isValidKey,
  random: (bytes) => randomBytes(bytes).toString('hex'),
};
