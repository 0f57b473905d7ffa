import { createHash } from 'node:crypto';
import { Point, verify as cofactoredVerify } from '@noble/ed25519';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nativeCrypto, nobleCrypto } from './index.ts';

const { p: P, n: L } = Point.CURVE();
const SIGN_BIT = 1n << 255n;
const bytes = (hex) => Buffer.from(hex, 'hex');
const encode = (number) => bytes(number.toString(16).padStart(64, '0')).reverse().toString('hex');
const decode = (hex) => BigInt(`0x${bytes(hex).reverse().toString('hex')}`);
const range = (length) => Array.from({ length }, (_, index) => index);

function pointAt(y) {
  try {
    return Point.fromHex(encode(y), true);
  } catch {
    return undefined;
  }
}

// Multiplying by L leaves only a point's small-order part.
const ORDER_8 = range(50)
  .flatMap((y) => pointAt(BigInt(y)) ?? [])
  .map((point) => point.multiplyUnsafe(L - 1n).add(point))
  .find((point) => !point.double().double().is0());
const TORSION = range(8).map((multiple) => ORDER_8.multiplyUnsafe(BigInt(multiple)));

/** Every encoding of a small-order point: the 8 canonical ones and 6 others. */
const SMALL_ORDER = [
  ...TORSION.map((point) => point.toHex()),
  ...[1n | SIGN_BIT, (P - 1n) | SIGN_BIT, P, P | SIGN_BIT, P + 1n, (P + 1n) | SIGN_BIT].map(encode),
];

const a = 0x1234_5678_9abc_def0_1234_5678_9abc_def0n ** 3n % L;
const r = 0x0fed_cba9_8765_4321_0fed_cba9_8765_4321n ** 3n % L;
const A = Point.BASE.multiply(a);
const R = Point.BASE.multiply(r);

/** Signs with S = nonce + k * secret, whatever the encodings of the key and the commitment. */
function craft(key, secret, commitment, nonce, text) {
  const k =
    decode(
      createHash('sha512')
        .update(bytes(commitment + key))
        .update(text)
        .digest('hex'),
    ) % L;
  return { key, text, k, signature: commitment + encode((nonce + k * secret) % L) };
}

function verdict({ key, text, signature }) {
  const native = nativeCrypto.verify(key, text, signature);
  expect(nobleCrypto.verify(key, text, signature), `${key} ${text} ${signature}`).toBe(native);
  return native;
}

function keyVerdict(key) {
  const native = nativeCrypto.isValidKey(key);
  expect(nobleCrypto.isValidKey(key), key).toBe(native);
  return native;
}

const passesCofactored = ({ key, text, signature }) =>
  cofactoredVerify(bytes(signature), Buffer.from(text), bytes(key), { zip215: true });

const honest = craft(A.toHex(), a, R.toHex(), r, 'text');

test('a signature crafted from prime-order points passes', () => {
  expect(verdict(honest)).toBe(true);
});

test('with a mixed-order key or commitment, only the exact equation passes', () => {
  let passed = 0;
  for (const inKey of range(8)) {
    for (const inCommitment of range(8)) {
      for (const text of ['a', 'b', 'c', 'd']) {
        const key = A.add(TORSION[inKey]).toHex();
        const crafted = craft(key, a, R.add(TORSION[inCommitment]).toHex(), r, text);
        const cancels = (BigInt(inCommitment) + crafted.k * BigInt(inKey)) % 8n === 0n;
        expect(passesCofactored(crafted)).toBe(true);
        expect(verdict(crafted)).toBe(cancels);
        if (cancels && inKey > 0) passed++;
      }
    }
  }
  expect(passed).toBeGreaterThan(10);
});

/** The first signature for which [S]B = R + [k]A holds exactly, so that only another rule can refuse it. */
function exactlyValid(key, secret, commitment, nonce) {
  const [keyPoint, commitmentPoint] = [key, commitment].map((hex) => Point.fromHex(hex, true));
  for (let attempt = 0; attempt < 500; attempt++) {
    const crafted = craft(key, secret, commitment, nonce, `text ${attempt}`);
    const left = Point.BASE.multiplyUnsafe(decode(crafted.signature.slice(64)));
    if (left.equals(commitmentPoint.add(keyPoint.multiplyUnsafe(crafted.k)))) return crafted;
  }
  throw new Error('no text satisfies the equation');
}

test.each(SMALL_ORDER)('the small-order point %s is refused as a key and as a commitment', (point) => {
  expect(keyVerdict(point)).toBe(false);
  expect(verdict(exactlyValid(point, 0n, R.toHex(), r))).toBe(false);
  expect(verdict(exactlyValid(point, 0n, Point.ZERO.toHex(), 0n))).toBe(false);
  expect(verdict(exactlyValid(A.add(ORDER_8).toHex(), a, point, 0n))).toBe(false);
  expect(verdict(craft(A.toHex(), a, point, 0n, 'text'))).toBe(false);
});

test('S is refused unless it is reduced', () => {
  const S = decode(honest.signature.slice(64));
  const unreduced = range(15).map((multiple) => S + BigInt(multiple + 1) * L);
  for (const other of [...unreduced, S | SIGN_BIT, 0n, L, 2n ** 256n - 1n]) {
    expect(verdict({ ...honest, signature: R.toHex() + encode(other % 2n ** 256n) })).toBe(false);
  }
});

test('a y coordinate that is not reduced is refused', () => {
  for (const y of range(19).flatMap((extra) => [P + BigInt(extra), (P + BigInt(extra)) | SIGN_BIT])) {
    expect(keyVerdict(encode(y))).toBe(false);
    expect(verdict(craft(encode(y), a, R.toHex(), r, 'text'))).toBe(false);
    expect(verdict(craft(A.toHex(), a, encode(y), r, 'text'))).toBe(false);
  }
});

test('a key is valid only if it has no small-order part', () => {
  for (const point of [A, R, Point.BASE, A.negate()]) {
    const verdicts = TORSION.map((torsion) => keyVerdict(point.add(torsion).toHex()));
    expect(verdicts).toEqual([true, false, false, false, false, false, false, false]);
  }
});

test('random keys get one verdict', () => {
  const keys = fc.sample(fc.uint8Array({ minLength: 32, maxLength: 32 }), { seed: 3, numRuns: 400 });
  const valid = keys.filter((key) => keyVerdict(Buffer.from(key).toString('hex')));
  // Half of all encodings are points, and one point in eight has prime order.
  expect(valid.length).toBeGreaterThan(5);
  expect(valid.length).toBeLessThan(60);
});

test('a change to any one bit of a signature or key is refused', () => {
  const flip = (hex, bit) => encode(decode(hex) ^ (1n << BigInt(bit)));
  const [commitment, S] = [honest.signature.slice(0, 64), honest.signature.slice(64)];
  for (const bit of range(256)) {
    expect(verdict({ ...honest, key: flip(honest.key, bit) })).toBe(false);
    expect(verdict({ ...honest, signature: flip(commitment, bit) + S })).toBe(false);
    expect(verdict({ ...honest, signature: commitment + flip(S, bit) })).toBe(false);
  }
});
