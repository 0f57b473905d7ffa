import { etc, getPublicKey, hashes, Point, sign } from '@noble/ed25519';
import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { bytesToHex, concatBytes, hexToBytes, randomBytes } from '@noble/hashes/utils.js';
import type { Crypto, PublicKey, Signature, Signer } from '@xpaxos/core';
import { checkSecretKey, isHex } from './hex.ts';

// noble's synchronous calls have no hash until they are given one.
hashes.sha512 ??= sha512;

const GROUP_ORDER = Point.CURVE().n;
const SCALAR_DIGITS = 64;
const MAX_KEYS_KEPT = 256;
const powersByKey = new Map<PublicKey, readonly Point[]>();
const encoder = new TextEncoder();

function littleEndian(bytes: Uint8Array): bigint {
  return BigInt(`0x${bytesToHex(bytes.toReversed())}`);
}

/** Undefined unless `hex` is the canonical encoding of a point that is not of small order. */
function largeOrderPoint(hex: string): Point | undefined {
  try {
    const point = Point.fromHex(hex, false);
    return point.isSmallOrder() ? undefined : point;
  } catch {
    return undefined;
  }
}

/** A key's point times each power of 16. Making them costs what one multiplication would. */
function powersOf(publicKey: PublicKey): readonly Point[] | undefined {
  const known = powersByKey.get(publicKey);
  const point = known ? undefined : largeOrderPoint(publicKey);
  if (!point) return known;
  const powers = [point];
  while (powers.length < SCALAR_DIGITS) powers.push(powers.at(-1)!.double().double().double().double());
  if (powersByKey.size === MAX_KEYS_KEPT) powersByKey.clear();
  powersByKey.set(publicKey, powers);
  return powers;
}

/** For public values only. Each power joins `run` at its digit, and so is added that many times. */
function multiply(powers: readonly Point[], scalar: bigint): Point {
  const digits = Array.from(scalar.toString(16), (digit) => parseInt(digit, 16)).reverse();
  let [run, sum] = [Point.ZERO, Point.ZERO];
  for (let value = 15; value > 0; value--) {
    for (const [place, digit] of digits.entries()) if (digit === value) run = run.add(powers[place]!);
    sum = sum.add(run);
  }
  return sum;
}

function signer(secretKey: string): Signer {
  checkSecretKey(secretKey);
  const seed = hexToBytes(secretKey);
  return {
    publicKey: bytesToHex(getPublicKey(seed)),
    sign: (text) => bytesToHex(sign(encoder.encode(text), seed)),
  };
}

/**
 * libsodium's rule: S is reduced, A and R are canonical and not of small order, and [S]B = R + [k]A exactly.
 * noble's own `verify` multiplies that equation by the cofactor, so any key holder could make a signature that
 * it accepts and libsodium refuses, and split the replicas.
 */
function verify(publicKey: PublicKey, text: string, signature: Signature): boolean {
  if (!isHex(publicKey, 32) || !isHex(signature, 64)) return false;
  const commitment = signature.slice(0, 64);
  const A = powersOf(publicKey);
  const R = largeOrderPoint(commitment);
  const S = littleEndian(hexToBytes(signature.slice(64)));
  if (A === undefined || R === undefined || S >= GROUP_ORDER) return false;
  const digest = sha512(concatBytes(hexToBytes(commitment + publicKey), encoder.encode(text)));
  const k = etc.mod(littleEndian(digest), GROUP_ORDER);
  return Point.BASE.multiplyUnsafe(S).equals(R.add(multiply(A, k)));
}

/** Ed25519 and SHA-256 in pure JavaScript, for browsers and for platforms without a libsodium build. */
export const nobleCrypto: Crypto = {
  hash: (data) => bytesToHex(sha256(typeof data === 'string' ? encoder.encode(data) : data)),
  signer,
  verify,
  isValidKey: (publicKey) => isHex(publicKey, 32) && largeOrderPoint(publicKey)?.isTorsionFree() === true,
  random: (bytes) => bytesToHex(randomBytes(bytes)),
};
