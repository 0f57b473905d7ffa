import { expect, test } from 'vitest';
import { verdictOn } from './verdict.ts';

test('the median decides, in the direction of the target', () => {
  expect(verdictOn('Tail', [400, 100, 299], { unit: 'MB/s', atLeast: 300 })).toBe(
    'Tail: 299 (100 to 400) MB/s. Target: at least 300; MISSED.',
  );
  expect(verdictOn('Tail', [400, 100, 300], { unit: 'MB/s', atLeast: 300 })).toMatch(/; met/);
  expect(verdictOn('Outage', [50, 900, 100], { unit: 'ms', atMost: 100 })).toMatch(/at most 100; met/);
  expect(verdictOn('Outage', [50, 900, 101], { unit: 'ms', atMost: 100 })).toMatch(/MISSED/);
  expect(verdictOn('Delay', [1], { unit: 'ms' })).not.toMatch(/Target/);
});
