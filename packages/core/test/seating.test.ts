import { expect, test } from 'vitest';
import { mayImprove, objectionTo, seatsAfter } from '../src/api/members/seating.ts';

function seatsOf(step, faults, lagging?) {
  const roles = ['primary', 'follower', 'follower', 'passive', 'passive'];
  const replicas = roles.map((role, index) => ({
    id: `r${index}`,
    address: `host${index}:1`,
    role,
    epoch: 0,
    applied: `r${index}` === lagging ? 8 : 9,
  }));
  const proven = Object.entries(faults).map(([replica, kind]) => ({ replica, kind }));
  const linkedAt = new Map(replicas.map(({ id, address }) => [id, address]));
  const after = replicas.map((each) => (each.id === step.moved ? { ...each, address: 'new:1' } : each));
  const survey = { epoch: 0, replicas, faults: proven, linkedAt };
  return seatsAfter({ cluster: { replicas } }, { ...step, replicas: after }, survey, 9);
}

test('the convicted come after the fit, and the excluded last', () => {
  const seats = seatsOf({}, { r0: 'fork', r1: 'divergence' });
  expect(seats.map(({ config }) => config.id)).toEqual(['r2', 'r3', 'r4', 'r1', 'r0']);
});

test('a lagging replica is waited for only if it would keep a moved or convicted one out of the first view', () => {
  const faults = { r0: 'divergence' };
  expect(mayImprove(seatsOf({ moved: 'r1' }, faults, 'r4'))).toBe(true);
  expect(mayImprove(seatsOf({}, faults, 'r4'))).toBe(false);
  expect(mayImprove(seatsOf({ moved: 'r1' }, { ...faults, r4: 'fork' }))).toBe(false);
});

test('an excluded replica makes no quorum, and one that has repaired itself does', () => {
  const step = { rotated: 'r4' };
  expect(objectionTo(seatsOf(step, { r0: 'fork', r1: 'divergence' }), step)).toBeUndefined();
  expect(objectionTo(seatsOf(step, { r0: 'fork', r1: 'fork' }), step)?.message).toMatch(
    /2 of 5 voters would work, and 3 are needed. r0: It is excluded/,
  );
});
