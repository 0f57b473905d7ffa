import { expect, test } from 'vitest';
import { Rejection } from '../src/errors.ts';

test('a Rejection has no stack, and leaves other errors theirs', () => {
  const limit = Error.stackTraceLimit;
  expect(new Rejection('NO').stack).not.toMatch(/\n\s+at /);
  expect(Error.stackTraceLimit).toBe(limit);
});
