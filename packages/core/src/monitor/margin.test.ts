import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultMargin } from './margin.ts';

/** A letter for each replica: fine, crashed, lying and excluded, or once lying and now taking part. */
function voters(letters, broken = []) {
  const ids = [...letters].map((_, index) => String(index));
  return ids.map((id) => ({
    id,
    canTakePart: 'fp'.includes(letters[id]),
    isByzantine: 'lp'.includes(letters[id]),
    reaches: ids.filter((other) => !broken.includes(id + other)),
  }));
}

test.each([
  ['f', [], 1, 1],
  ['fff', [], 2, 2],
  ['ffc', [], 1, 1],
  ['fcc', [], 0, 1],
  ['ffl', [], 1, 1],
  ['ffp', [], 2, 1],
  ['fcl', [], 0, 0],
  ['fcp', [], 1, 0],
  ['fff', ['12'], 1, 1],
  ['fff', ['01', '02', '12'], 0, 1],
  ['fffff', [], 3, 3],
  ['fffff', ['01', '23'], 1, 1],
  ['ffflc', [], 1, 1],
])(
  '%s with the links %j broken: %i until quorum loss, %i until anarchy',
  (letters, broken, quorum, anarchy) => {
    expect(faultMargin(voters(letters, broken), (letters.length - 1) / 2)).toEqual({
      untilQuorumLoss: quorum,
      untilAnarchy: anarchy,
    });
  },
);

test('fewer crashes than the margin always leave t+1 replicas that reach each other', () => {
  const ids = [0, 1, 2, 3, 4];
  const sets = Array.from({ length: 32 }, (_, bits) => ids.filter((id) => bits & (1 << id)));
  const links = ids.flatMap((from) => ids.filter((to) => to !== from).map((to) => `${from}${to}`));
  const property = fc.property(fc.subarray(links, { maxLength: 6 }), (broken) => {
    const quorums = sets.filter(
      (set) => set.length === 3 && !broken.some((link) => set.includes(+link[0]) && set.includes(+link[1])),
    );
    const fatal = sets.filter((crashed) =>
      quorums.every((quorum) => quorum.some((id) => crashed.includes(id))),
    );
    const fewest = Math.min(...fatal.map((crashed) => crashed.length));
    // Where several quorums do not overlap enough, it may take more crashes than the margin says, but never fewer.
    const { untilQuorumLoss } = faultMargin(voters('fffff', broken), 2);
    expect(untilQuorumLoss).toBeLessThanOrEqual(fewest);
    expect(untilQuorumLoss === 0).toBe(fewest === 0);
  });
  fc.assert(property, { seed: 1 });
});
