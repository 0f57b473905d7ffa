import { expect, test } from 'vitest';
import { Roll } from './roll.ts';

test('members leave from the front, the middle and the end, and only once', () => {
  const roll = new Roll<number>();
  const leave = [0, 1, 2, 3, 4].map((member) => roll.add(member));
  expect([0, 2, 4, 2].map((at) => leave[at]!())).toEqual([true, true, true, false]);
  const leaveLast = roll.add(5);
  expect(roll.all()).toEqual([1, 3, 5]);
  for (const each of [...leave, leaveLast]) each();
  expect([roll.isEmpty, roll.all()]).toEqual([true, []]);
});
