import { describe, expect, it } from 'vitest';
import { nines } from './nines.ts';

const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

/** Adds up every assignment of states to replicas that breaks a promise, as the fault model words it. */
function byEnumeration(t: number, benign: number, correct: number, synchrony: number) {
  const [b, c, s] = [benign, correct, synchrony].map((count) => 1 - 10 ** -count) as [number, number, number];
  const failing = (n: number, holds: (liars: number, faults: number) => boolean) => {
    const visit = (left: number, liars: number, faults: number): number =>
      left === 0
        ? Number(!holds(liars, faults))
        : (1 - b) * visit(left - 1, liars + 1, faults + 1) +
          (b - c) * visit(left - 1, liars, faults + 1) +
          c * (1 - s) * visit(left - 1, liars, faults + 1) +
          c * s * visit(left - 1, liars, faults);
    return Math.floor(-Math.log10(visit(n, 0, 0)));
  };
  return {
    consistency: {
      cft: failing(2 * t + 1, (liars) => liars === 0),
      xft: failing(2 * t + 1, (liars, faults) => liars === 0 || faults <= t),
      bft: failing(3 * t + 1, (liars) => liars <= t),
    },
    availability: {
      cft: failing(2 * t + 1, (liars, faults) => liars === 0 && faults <= t),
      xft: failing(2 * t + 1, (_, faults) => faults <= t),
      bft: failing(3 * t + 1, (_, faults) => faults <= t),
    },
  };
}

describe('nines', () => {
  it.each([1, 2])('agrees with an enumeration of all faults at t = %i', (t) => {
    for (const benign of range(1, 6))
      for (const correct of range(1, benign))
        for (const synchrony of range(1, 5))
          expect(nines({ t, benign, correct, synchrony })).toEqual(
            byEnumeration(t, benign, correct, synchrony),
          );
  });

  it('counts nines that a double cannot hold', () => {
    // Three or four liars among seven: about 35 × 10⁻⁹⁰.
    expect(nines({ t: 2, benign: 30, correct: 30, synchrony: 30 }).consistency.bft).toBe(88);
  });

  it('never ranks XFT below CFT, up to the largest inputs', () => {
    const { consistency, availability } = nines({ t: 100, benign: 30, correct: 29, synchrony: 30 });
    expect(consistency.cft).toBe(27);
    expect(consistency.xft).toBeGreaterThan(2000);
    expect(availability.xft).toBeGreaterThan(availability.cft);
  });

  it.each([
    [{ t: 0 }, /^t must be a whole number from 1 to 100\./],
    [{ t: 101 }, /^t must/],
    [{ benign: 0.9999 }, /^benign .* 3 means 0\.999/],
    [{ synchrony: undefined }, /^synchrony must/],
    [{ correct: '3' }, /^correct must/],
    [{ correct: 5 }, /correct \(5\) cannot exceed benign \(4\)/],
  ])('refuses %o', (change, message) => {
    expect(() => nines({ t: 1, benign: 4, correct: 3, synchrony: 3, ...change } as never)).toThrow(message);
  });
});
