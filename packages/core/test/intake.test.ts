import { expect, test } from 'vitest';
import { Intake } from '../src/protocol/intake.ts';
import { clusterOf } from './fixtures.ts';

function follower(weights) {
  const forwarded = [];
  const intake = new Intake({
    roster: clusterOf(3, { windowBytes: 6e6 }).roster,
    time: { running: 0 },
    state: { log: { length: 0 } },
    suspicion: { timeout: 1000 },
    effects: { sendAtOnce: (_, { bundle }) => forwarded.push(bundle) },
  });
  weights.forEach((weight, digest) => intake.fromClient({ digest, weight, contents: { key: 'key' } }));
  return (orderedMeanwhile = []) => {
    intake.ordered({ bundles: orderedMeanwhile.map((digest) => ({ digest, contents: { key: 'key' } })) });
    intake.forwardTo(0);
    const bundles = forwarded.splice(0);
    intake.ordered({ bundles });
    return bundles.map(({ digest }) => digest);
  };
}

test("a follower's votes wait behind at most four small forwarded bundles, or one large one", () => {
  const round = follower([4e6, 4e6, 3000, 3000, 3000, 3000, 3000]);
  expect([round(), round(), round(), round()]).toEqual([[0], [1], [2, 3, 4, 5], [6]]);
});

test('a bundle that was ordered while it waited is not forwarded', () => {
  expect(follower([3000, 3000])([0])).toEqual([1]);
});
