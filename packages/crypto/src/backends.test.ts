import { createPrivateKey, sign } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nativeCrypto, nobleCrypto } from './index.ts';

const SEED = '07'.repeat(32);
const seeds = fc.uint8Array({ minLength: 32, maxLength: 32 }).map((b) => Buffer.from(b).toString('hex'));
const texts = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('', '\ud800', 'a\udc00b', '\ufeff', '€'.repeat(1365), '€'.repeat(1366), 'x'.repeat(5000)),
);

function opensslSignature(seed, text) {
  const key = Buffer.from(`302e020100300506032b657004220420${seed}`, 'hex');
  return sign(null, Buffer.from(text), createPrivateKey({ key, format: 'der', type: 'pkcs8' })).toString(
    'hex',
  );
}

describe.each([
  ['native', nativeCrypto, nobleCrypto],
  ['noble', nobleCrypto, nativeCrypto],
])('%s', (_name, crypto, other) => {
  const signer = crypto.signer(SEED);
  const signature = signer.sign('text');

  test('hashes with SHA-256', () => {
    const abc = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';
    expect(crypto.hash('abc')).toBe(abc);
    expect(crypto.hash(Uint8Array.of(0, 97, 98, 99, 0).subarray(1, 4))).toBe(abc);
    fc.assert(
      fc.property(texts, (text) => crypto.hash(text) === other.hash(new TextEncoder().encode(text))),
      { seed: 1 },
    );
  });

  test('signs as OpenSSL does, and both backends verify it', () => {
    const property = fc.property(seeds, texts, (seed, text) => {
      const own = crypto.signer(seed);
      const signed = own.sign(text);
      expect(signed).toBe(opensslSignature(seed, text));
      expect(own.publicKey).toBe(other.signer(seed).publicKey);
      for (const verifier of [crypto, other]) {
        expect(verifier.isValidKey(own.publicKey)).toBe(true);
        expect(verifier.verify(own.publicKey, text, signed)).toBe(true);
        expect(verifier.verify(own.publicKey, `${text}.`, signed)).toBe(false);
        expect(verifier.verify(signer.publicKey, text, signed)).toBe(false);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 40 });
  });

  test('a signer is not disturbed by later calls', () => {
    crypto.signer('08'.repeat(32)).sign('something longer');
    expect(signer.sign('text')).toBe(signature);
  });

  test.each([
    ['empty', () => ''],
    ['a digit short', (hex) => hex.slice(0, -1)],
    ['a byte short', (hex) => hex.slice(0, -2)],
    ['a byte long', (hex) => `${hex}00`],
    ['upper-case', (hex) => hex.toUpperCase()],
    ['not hex', (hex) => `${hex.slice(0, -1)}g`],
    ['followed by a newline', (hex) => `${hex}\n`],
    ['hex only in its low bytes', (hex) => String.fromCharCode(0x100 + hex.charCodeAt(0)) + hex.slice(1)],
    ['missing', () => undefined],
  ])('refuses a key or signature that is %s', (_what, spoil) => {
    // This also leaves the right bytes in any scratch buffer.
    expect(crypto.verify(signer.publicKey, 'text', signature)).toBe(true);
    expect(crypto.verify(signer.publicKey, 'text', spoil(signature))).toBe(false);
    expect(crypto.verify(spoil(signer.publicKey), 'text', signature)).toBe(false);
    expect(crypto.isValidKey(spoil(signer.publicKey))).toBe(false);
    expect(() => crypto.signer(spoil('ab'.repeat(32)))).toThrow(
      expect.objectContaining({ code: 'BAD_CONFIG', message: expect.not.stringMatching(/abab/i) }),
    );
  });

  test('makes random hex', () => {
    expect(crypto.random(16)).toMatch(/^[0-9a-f]{32}$/);
    expect(crypto.random(16)).not.toBe(crypto.random(16));
  });
});

test('the noble backend bundles for a browser and runs without Node globals', async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('noble.ts', import.meta.url))],
    bundle: true,
    platform: 'browser',
    globalName: 'bundle',
    write: false,
  });
  const web = { TextEncoder, TextDecoder, crypto: globalThis.crypto };
  const exported = runInNewContext(`${outputFiles[0].text}; bundle`, web);
  expect(Object.keys(exported)).toEqual(['nobleCrypto']);
  const signer = exported.nobleCrypto.signer(exported.nobleCrypto.random(32));
  expect(nativeCrypto.verify(signer.publicKey, 'text', signer.sign('text'))).toBe(true);
  expect(exported.nobleCrypto.verify(signer.publicKey, 'text', signer.sign('text'))).toBe(true);
});
