import { inspect } from 'node:util';
import fc from 'fast-check';

// Unlike deep equality, this sees the order of keys and members.
export const show = (value) => inspect(value, { depth: null, maxArrayLength: null, maxStringLength: null });

const texts = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({
    unit: fc.constantFrom(...'a"\\\0é😀\ufeff\ufffd', '\ud800', '\udc00'),
    maxLength: 90,
    size: 'max',
  }),
  fc.constantFrom('__proto__', 'constructor', 'toJSON', 'hasOwnProperty', 'then', '0', '10', ''),
);
const largeBigInts = fc.tuple(fc.bigInt(), fc.nat(4000)).map(([top, bits]) => (top << BigInt(bits)) + 1n);

/** Whatever a call can carry. */
export const { value: values } = fc.letrec((tie) => {
  const entries = fc.array(fc.tuple(texts, tie('value')), { maxLength: 5 });
  return {
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(undefined, null, true, false, NaN, -0, Infinity, -Infinity),
      fc.oneof(fc.integer(), fc.maxSafeInteger(), fc.double(), fc.bigInt(), largeBigInts, fc.date()),
      texts,
      fc.uint8Array(),
      fc.array(tie('value'), { maxLength: 5 }),
      entries.map((pairs) => Object.fromEntries(pairs)),
      entries.map((pairs) => Object.setPrototypeOf(Object.fromEntries(pairs), null)),
      fc.array(fc.tuple(tie('value'), tie('value')), { maxLength: 3 }).map((pairs) => new Map(pairs)),
      fc.array(tie('value'), { maxLength: 5 }).map((members) => new Set(members)),
    ),
  };
});

const cycle = {};
cycle.self = cycle;
const throwing = Object.defineProperty({}, 'x', { enumerable: true, get: () => JSON.parse('') });

/** What a call cannot carry, each after the path and the cause that its refusal gives. */
export const REFUSED = [
  [': it is a function', () => 1],
  [': it is a symbol', Symbol('s')],
  [': it is a promise', Promise.resolve()],
  [': it is an instance of Point', new (class Point {})()],
  [': it is an instance of List', new (class List extends Array {})()],
  [': it is an instance of Cache', new (class Cache extends Map {})()],
  [': it is an instance of Error', new Error('e')],
  [': it is an instance of Float64Array', new Float64Array(1)],
  [': it is an instance of ArrayBuffer', new ArrayBuffer(1)],
  [': it is an instance of Number', Object(1)],
  [': it is not a plain object', Object.create({ inherited: 1 })],
  [': it has a hole at index 0', Array(2)],
  [': its property index would be lost', /a/.exec('a')],
  [': its property Symbol(s) would be lost', { a: 1, [Symbol('s')]: 1 }],
  [': its property Symbol(s) would be lost', Object.assign([], { [Symbol('s')]: 1 })],
  [': its property hidden would be lost', Object.defineProperty({}, 'hidden', { value: 1 })],
  [': its property zone would be lost', Object.assign(new Date(0), { zone: 'UTC' })],
  [': its property limit would be lost', Object.assign(new Set(), { limit: 1 })],
  [': reading it failed', throwing],
  [': reading it failed', Object.create(Map.prototype)],
  ['.self: it contains itself', cycle],
  ['.foo[2]: it is a function', { ok: [1], foo: [0, 1, () => 1] }],
  ['["a\\nb"]: it is a function', { 'a\nb': () => 1 }],
  ['.get("k")<member 1>: it is a function', new Map([['k', new Set([1, () => 1])]])],
  ['<key 0>: it is a function', new Map([[() => 1, 1]])],
  ['<entry 0>: it is a function', new Map([[{}, () => 1]])],
];
