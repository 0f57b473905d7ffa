import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { Packr } from 'msgpackr';
import { expect, test } from 'vitest';
import { Malformed } from '../errors.ts';
import { joinPacked, MESSAGE_LIMITS, pack, unpack } from './msgpack.ts';

const reference = new Packr({ useRecords: false });
const hex = (digits) => Uint8Array.from(Buffer.from(digits, 'hex'));
const nest = (depth) => (depth === 0 ? null : [nest(depth - 1)]);

const { message } = fc.letrec((tie) => ({
  message: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false),
    fc.nat(300),
    fc.maxSafeNat(),
    fc.string({ maxLength: 400, size: 'max' }),
    fc.string({ unit: 'binary', maxLength: 90, size: 'max' }).filter((text) => !text.startsWith('\ufeff')),
    fc.uint8Array({ maxLength: 300, size: 'max' }),
    fc.array(tie('message')),
    fc.array(tie('message')),
  ),
}));

function accepts(bytes) {
  try {
    unpack(bytes);
    return true;
  } catch (error) {
    if (error instanceof Malformed) return false;
    throw error;
  }
}

test('messages come back as they were', () => {
  const roundTrips = (plain) => void expect(unpack(pack(plain))).toStrictEqual(plain);
  fc.assert(fc.property(message, roundTrips), { seed: 1, numRuns: 500 });
  for (const edge of [15, 16, 31, 32, 64, 127, 128, 255, 256, 65_535, 65_536]) {
    roundTrips([edge, 'x'.repeat(edge), 'é'.repeat(edge), new Uint8Array(edge), Array(edge).fill(1)]);
  }
  roundTrips([2 ** 32 - 1, 2 ** 32, Number.MAX_SAFE_INTEGER]);
});

test('what is written is what another implementation writes', () => {
  const edges = [5, 7, 8, 15, 16, 31, 32].flatMap((bits) => [-1, 0, 1].map((offset) => 2 ** bits + offset));
  const numbers = fc.oneof(
    fc.constantFrom(...edges, ...edges.map((edge) => -edge)),
    fc.double({ noNaN: true }),
  );
  const anyNumber = { ...MESSAGE_LIMITS, anyNumber: true };
  const property = fc.property(message, numbers, (plain, number) => {
    const document = [plain, number || 0];
    expect(Buffer.from(pack(document))).toEqual(Buffer.from(reference.pack(document)));
    expect(unpack(pack(document), anyNumber)).toStrictEqual(document);
  });
  fc.assert(property, { seed: 4, numRuns: 1500 });
});

test('a result never changes, and a small one holds on to little memory', () => {
  const sizes = [10, 6 << 20, 10, 4000, 5000, ...Array(100).fill(1000)];
  const results = sizes.map((size, index) => pack(new Uint8Array(size).fill(index)));
  results.forEach((bytes, index) => {
    expect(Buffer.alloc(sizes[index], index).equals(unpack(bytes))).toBe(true);
    expect(bytes.buffer.byteLength).toBeLessThanOrEqual(Math.max(bytes.length + 4096 + 8, 64 * 1024));
  });
});

test('bytes are plain views of the input, which is left alone', () => {
  const frame = Buffer.from('ff91c4020708ff', 'hex').subarray(1, -1);
  const [bytes] = unpack(frame);
  expect(bytes).toStrictEqual(Uint8Array.of(7, 8));
  expect(bytes.buffer).toBe(frame.buffer);
  expect(Object.keys(frame)).toHaveLength(frame.length);
});

test.each([
  ['nothing', ''],
  ['a trailing byte', '0101'],
  ['a map', '80'],
  ['a long map', 'de0000'],
  ['the reserved type', 'c1'],
  ['undefined', 'd40000'],
  ['a record', 'd4724091a16101'],
  ['a pointer', 'd67000000001'],
  ['a date', 'd6ff00000001'],
  ['a negative number', 'ff'],
  ['a signed number', 'd001'],
  ['a 64-bit integer', 'cf0000000000000001'],
  ['a 32-bit float', 'ca3f800000'],
  ['a fraction', 'cb3ff8000000000000'],
  ['2^53', 'cb4340000000000000'],
  ['-0', 'cb8000000000000000'],
  ['NaN', 'cb7ff8000000000000'],
  ['4 GiB of bytes', 'c6ffffffff00'],
  ['4 GiB of text', 'dbffffffff00'],
  ['4 billion elements', 'ddffffffff00'],
  ['a character that runs past its text', '92a1c3a0'],
])('refuses %s', (_what, digits) => {
  expect(() => unpack(hex(digits))).toThrow(Malformed);
});

test('depth and items are limited', () => {
  const { depth, items } = MESSAGE_LIMITS;
  expect(accepts(pack(nest(depth)))).toBe(true);
  expect(accepts(pack(nest(depth + 1)))).toBe(false);
  expect(accepts(new Uint8Array(1 << 20).fill(0x91))).toBe(false);
  const half = Array(items / 2 - 1).fill(0);
  expect(accepts(pack([half, half]))).toBe(true);
  expect(accepts(pack([half, half, 0]))).toBe(false);
});

test('text passes exactly when it is UTF-8', () => {
  const edges = [...hex('007f808f909fa0bfc0c1c2dfe0e1edeeeff0f1f4f5ff')];
  const sequences = fc.array(fc.constantFrom(...edges), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.nat(17), sequences, fc.nat(9), (before, sequence, after) => {
    const text = Uint8Array.from([...Array(before).fill(65), ...sequence, ...Array(after).fill(65)]);
    return accepts(Uint8Array.of(0xd9, text.length, ...text)) === isUtf8(text);
  });
  fc.assert(property, { seed: 2, numRuns: 30_000 });
});

test('no prefix of a message passes', () => {
  const bytes = pack([
    1,
    300,
    70_000,
    2 ** 40,
    'é€😀',
    'x'.repeat(40),
    new Uint8Array(3),
    Array(16).fill(null),
  ]);
  for (let length = 0; length < bytes.length; length++)
    expect(accepts(bytes.subarray(0, length))).toBe(false);
});

test('changed bytes are Malformed, or decode as another implementation has them', () => {
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const verdicts = new Set();
  const property = fc.property(fc.array(message), changes, (plain, edits) => {
    const bytes = pack(plain).slice();
    for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
    verdicts.add(accepts(bytes));
    if (accepts(bytes)) expect(unpack(bytes)).toStrictEqual(reference.unpack(bytes.slice()));
  });
  fc.assert(property, { seed: 3, numRuns: 1500 });
  expect(verdicts.size).toBe(2);
});

test('a large result is packed again without a copy, once, and no earlier result changes', () => {
  const core = joinPacked(Uint8Array.of(1), [new Uint8Array(70_000).fill(2)]);
  const inner = pack(['before', [core], 'after']);
  const outer = pack([7, inner, null]);
  const again = pack(['x'.repeat(40), core, 0]);
  const tooWide = pack(['y'.repeat(3000), outer]);
  const twice = pack([outer, outer]);
  const results = [inner, outer, again, tooWide, twice];
  expect(results.map(({ buffer }) => buffer === core.buffer)).toEqual([true, true, false, false, false]);
  const expected = Buffer.alloc(70_001, 2).fill(1, 0, 1);
  const expectedInner = reference.pack(['before', [expected], 'after']);
  const expectedOuter = reference.pack([7, expectedInner, null]);
  [
    expectedInner,
    expectedOuter,
    reference.pack(['x'.repeat(40), expected, 0]),
    reference.pack(['y'.repeat(3000), expectedOuter]),
    reference.pack([expectedOuter, expectedOuter]),
  ].forEach((bytes, at) => expect(bytes.equals(results[at])).toBe(true));
});
