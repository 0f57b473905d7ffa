import { deepStrictEqual } from 'node:assert';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import fc from 'fast-check';
import { Packr } from 'msgpackr';
import { describe, expect, test } from 'vitest';
import { Malformed } from '../errors.ts';
import { REFUSED, show, values } from './test/generators.ts';
import { MAX_VALUE_BYTES, MAX_VALUE_DEPTH, Tag, VALUE_LIMITS } from './values-format.ts';
import { engineHashOf } from './values-keys.ts';
import { decodeValue, encodeValue } from './values.ts';

const pack = (plain) => new Packr({ useRecords: false }).pack(plain);
const toHex = (bytes) => Buffer.from(bytes).toString('hex');
const roundTrip = (value) => decodeValue(encodeValue(value));
const wrap = (times, inner, around = (value) => [value]) =>
  times === 0 ? inner : around(wrap(times - 1, inner, around));

const changedBytes = fc
  .tuple(values, fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(12), fc.nat(255))), { maxLength: 3 }))
  .map(([value, edits]) => {
    const bytes = encodeValue(value).slice();
    for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
    return bytes;
  });

function refusalOf(value, label) {
  try {
    encodeValue(value, label);
  } catch (error) {
    expect(error.code).toBe('UNSUPPORTED_VALUE');
    return error.message;
  }
  throw new Error('the value was encoded');
}

describe('encoding', () => {
  test('supported values come back exactly, and encode to the same bytes again', () => {
    const property = fc.property(values, (value) => {
      const bytes = encodeValue([0, value], 'argument');
      expect(show(decodeValue(bytes))).toBe(show([0, value]));
      expect(toHex(encodeValue(decodeValue(bytes)))).toBe(toHex(bytes));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([
    [[1, 'a', null, true, -1, 0.5], '970001a161c0c3ffcb3fe0000000000000'],
    [{ a: Uint8Array.of(7) }, '9301a161c40107'],
    [Object.create(null), '9102'],
    [new Map([[1, new Set([2])]]), '930301920402'],
    [[undefined, NaN, -0], '9400910591069107'],
    [-255n, '9208a32d6666'],
    [[new Date(1), new Date(NaN)], '93009209019209c0'],
    ['\ud800', '920aa8225c756438303022'],
  ])('the stored form of %o stays the same', (value, digits) => {
    expect(toHex(encodeValue(value))).toBe(digits);
    expect(show(decodeValue(Buffer.from(digits, 'hex')))).toBe(show(value));
  });

  test('large values come back', () => {
    const wide = Object.fromEntries(Array.from({ length: 70_000 }, (_, index) => [`k${index}`, index]));
    const value = [wide, -(7n ** 100_000n), `\ufeff${'x'.repeat(70_000)}`];
    deepStrictEqual(roundTrip(value), value);
  });

  test('a __proto__ key stays a key', () => {
    const decoded = roundTrip(JSON.parse('{"__proto__":{"admin":true}}'));
    expect(Object.getPrototypeOf(decoded)).toBe(Object.prototype);
    expect(Object.entries(decoded)).toEqual([['__proto__', { admin: true }]]);
  });

  test('bytes come back as a Uint8Array with a buffer of its own', () => {
    const input = Buffer.from(encodeValue([Buffer.from('abc')]));
    const [bytes] = decodeValue(input);
    input.fill(0);
    expect(bytes).toStrictEqual(Uint8Array.of(97, 98, 99));
    expect(bytes.buffer.byteLength).toBe(3);
  });

  test('a shared part comes back as separate copies', () => {
    const part = Array(300).fill(1);
    const decoded = roundTrip([part, part, [part]]);
    expect(decoded).toEqual([part, part, [part]]);
    expect(decoded[0]).not.toBe(decoded[1]);
  });

  test('a getter is read once, and may itself encode', () => {
    let reads = 0;
    const value = {
      get inner() {
        return encodeValue(++reads);
      },
    };
    expect(roundTrip(value)).toEqual({ inner: Uint8Array.of(1) });
  });
});

describe('refusals', () => {
  test.each(REFUSED)('argument%s', (expected, value) => {
    expect(refusalOf([0, 'name', value], 'argument')).toContain(`Cannot encode argument${expected}`);
    expect(refusalOf(value)).toContain(`Cannot encode value${expected}`);
  });

  test('both directions have the same depth limit', () => {
    expect(roundTrip(wrap(MAX_VALUE_DEPTH, 1n))).toEqual(wrap(MAX_VALUE_DEPTH, 1n));
    expect(refusalOf(wrap(MAX_VALUE_DEPTH + 1, 1))).toContain('nested too deeply');
    const tooDeep = pack(wrap(MAX_VALUE_DEPTH + 1, 1, (inner) => [Tag.array, inner]));
    expect(() => decodeValue(tooDeep)).toThrow(Malformed);
    const shared = wrap(10, Array(300).fill(1));
    expect(refusalOf([shared, wrap(MAX_VALUE_DEPTH - 10, shared)])).toContain('nested too deeply');
  });

  test('both directions have the same size limits', () => {
    const zeros = Array(VALUE_LIMITS.items - 1).fill(0);
    expect(roundTrip(zeros).length).toBe(zeros.length);
    zeros.push(0);
    expect(refusalOf(zeros)).toContain('holds more than');
    expect(() => decodeValue(pack([Tag.array].concat(zeros)))).toThrow(Malformed);
    expect(refusalOf(new Uint8Array(MAX_VALUE_BYTES))).toContain('holds more than');
    expect(() => decodeValue(pack(new Uint8Array(MAX_VALUE_BYTES)))).toThrow(Malformed);
    expect(refusalOf(Array(2 ** 32 - 1))).toContain('holds more than');
  });

  test('both directions limit the number of byte arrays', () => {
    const most = Math.floor((VALUE_LIMITS.items - 1) / (VALUE_LIMITS.bytesSurcharge + 1));
    const empties = Array(most).fill(new Uint8Array(0));
    expect(roundTrip(empties).length).toBe(most);
    empties.push(empties[0]);
    expect(refusalOf(empties)).toContain('holds more than');
    expect(() => decodeValue(pack([Tag.array].concat(empties)))).toThrow(Malformed);
  });

  test('both directions refuse keys that were chosen to share a bucket, and no usual ones', () => {
    const keysOf = (count, keyAt) => Array.from({ length: count }, (_, at) => keyAt(at));
    const chosen = (keyAt) =>
      keysOf(20_000, keyAt)
        .filter((key) => engineHashOf(key) % 64 === 0)
        .slice(0, 100);
    for (const keys of [
      keysOf(100, (at) => BigInt(at) << 64n),
      chosen((at) => at),
      chosen((at) => at + 0.5),
    ]) {
      const plain = keys.map((key) => (typeof key === 'bigint' ? [Tag.bigint, key.toString(16)] : key));
      expect(refusalOf(new Set(keys))).toContain('the same hash');
      expect(refusalOf(new Map(keys.map((key) => [key, 0])))).toContain('the same hash');
      expect(() => decodeValue(pack([Tag.set, ...plain]))).toThrow('the same hash');
      expect(() => decodeValue(pack([Tag.map, ...plain.flatMap((key) => [key, 0])]))).toThrow(
        'the same hash',
      );
    }
    const usual = [
      (at) => at,
      (at) => -at << 16,
      (at) => at / 10,
      (at) => 1.8e12 + 1000 * at,
      (at) => BigInt(at) << 32n,
    ];
    for (const keyAt of usual) expect(roundTrip(new Set(keysOf(20_000, keyAt))).size).toBe(20_000);
  });

  test('a small graph with 2^40 paths is refused after few steps', () => {
    let visits = 0;
    const leaf = Object.defineProperty({}, 'x', { enumerable: true, get: () => visits++ });
    expect(refusalOf(wrap(40, leaf, (inner) => [inner, inner]))).toContain('holds more than');
    expect(visits).toBeLessThan(1000);
    expect(refusalOf(wrap(15, new Uint8Array(1 << 20), (inner) => [inner, inner]))).toContain(
      'holds more than',
    );
  });
});

describe('decoding', () => {
  test.each([
    ['no tag', []],
    ['text as a tag', ['0']],
    ['an unknown tag', [11]],
    ['a negative tag', [-1]],
    ['a key without a value', [Tag.object, 'a']],
    ['a number as an object key', [Tag.object, 1, 1]],
    ['a repeated object key', [Tag.object, 'a', 1, 'a', 2]],
    ['a repeated map key', [Tag.map, 1, 1, 1, 2]],
    ['a repeated member', [Tag.set, 1, 1]],
    ['content in undefined', [Tag.undefined, 1]],
    ['a NaN with its own bits', NaN],
    ['a date out of range', [Tag.date, 9e15]],
    ['a fractional date', [Tag.date, 0.5]],
    ['text as a date', [Tag.date, '2020']],
    ['an empty bigint', [Tag.bigint, '']],
    ['a padded bigint', [Tag.bigint, '01']],
    ['an object as escaped text', [Tag.escapedText, '{}']],
    ['unfinished escaped text', [Tag.escapedText, '"a']],
    ['a MessagePack map', { a: 1 }],
    ['a MessagePack extension', new Date(0)],
  ])('refuses %s', (_what, plain) => {
    expect(() => decodeValue(pack(plain))).toThrow(Malformed);
  });

  test('objects with numbers for keys take no more memory than others', () => {
    const bytes = encodeValue(Array(20_000).fill({ 1023: 0, 4294967294: 1 }));
    const lone = encodeValue(Array(20_000).fill({ 1023: 0 }));
    const before = process.memoryUsage().heapUsed;
    const decoded = [decodeValue(bytes), decodeValue(lone)];
    expect(process.memoryUsage().heapUsed - before).toBeLessThan(50 * 2 ** 20);
    expect(decoded.map((objects) => objects[0])).toStrictEqual([{ 1023: 0, 4294967294: 1 }, { 1023: 0 }]);
  });

  test('any bytes are Malformed or decode, alike on Node and in a browser build', async () => {
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(new URL('values.ts', import.meta.url))],
      bundle: true,
      platform: 'browser',
      globalName: 'bundle',
      write: false,
    });
    const browser = runInNewContext(`${outputFiles[0].text}; bundle`, { TextEncoder, TextDecoder });
    const verdicts = new Set();
    const property = fc.property(fc.oneof(changedBytes, changedBytes, fc.uint8Array()), (bytes) => {
      let value;
      try {
        value = decodeValue(bytes);
      } catch (error) {
        verdicts.add('refused');
        expect(error).toBeInstanceOf(Malformed);
        expect(() => browser.decodeValue(bytes)).toThrow(error.message);
        return;
      }
      verdicts.add('decoded');
      expect(toHex(browser.encodeValue(browser.decodeValue(bytes)))).toBe(toHex(encodeValue(value)));
    });
    fc.assert(property, { seed: 2, numRuns: 5000 });
    expect(verdicts.size).toBe(2);
  });
});
