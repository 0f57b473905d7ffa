import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatResult, parseArgument } from './json.ts';

test.each([
  ['5', 5],
  ['-5', -5],
  ['1e21', 1e21],
  ['9007199254740991', Number.MAX_SAFE_INTEGER],
  ['alice', 'alice'],
  ['007', '007'],
  ['', ''],
  ['"5"', '5'],
  ['"\\"90071992547409931"', '"90071992547409931'],
  ['{"a":[null,true]}', { a: [null, true] }],
  ['{"amount":{"$bigint":"90071992547409931"}}', { amount: 90071992547409931n }],
  ['{"$date":"2030-01-31"}', new Date('2030-01-31T00:00:00Z')],
  ['{"$other":1}', { $other: 1 }],
])('the argument %s', (text, value) => {
  expect(parseArgument(text)).toEqual(value);
});

test.each([
  ['9007199254740993', 'Write {"$bigint":"9007199254740993"}'],
  ['{"a":[-9007199254740993]}', 'too large for an exact number'],
  ['1e999', 'too large for a number'],
  ['{from:a}', 'single quotes'],
  ['{"$bigint":5}', 'malformed $bigint'],
  ['{"$bytes":"not base64"}', 'malformed $bytes'],
  ['{"$date":"2030-02-30"}', 'malformed $date'],
  ['{"$date":"2030-01-02T03:04:05"}', 'malformed $date'],
  ['{"$map":[[1]]}', 'malformed $map'],
  ['{"$set":"ab"}', 'malformed $set'],
])('the argument %s is refused', (text, remedy) => {
  expect(() => parseArgument(text)).toThrow(remedy);
});

test.each([
  [5, '5'],
  [undefined, 'null'],
  [2n ** 64n, '{"$bigint":"18446744073709551616"}'],
  [Buffer.from([1, 2, 3]), '{"$bytes":"AQID"}'],
  [new Map([[1, new Set(['a'])]]), '{"$map":[[1,{"$set":["a"]}]]}'],
  [{ $set: [1] }, '{"$object":[["$set",[1]]]}'],
])('the result %o', (value, text) => {
  expect(formatResult(value)).toBe(text);
});

test('what is printed reads back as the same value', () => {
  const anything = fc.anything({
    key: fc.oneof(fc.string(), fc.constantFrom('$map', '$object', '$undefined', '__proto__')),
    values: [
      fc.string(),
      fc.double(),
      fc.bigInt(),
      fc.uint8Array(),
      fc.date({ noInvalidDate: true }),
      fc.constantFrom(null, undefined, true, -0, 2 ** 60),
    ],
    withMap: true,
    withSet: true,
    maxDepth: 3,
  });
  fc.assert(
    fc.property(anything, (value) => {
      expect(parseArgument(formatResult([value]))).toEqual([value]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
