import type { Random } from '../../../sim/src/world/random.ts';

/** The edges of a byte, and MessagePack's markers for lengths, maps, extensions and floats. */
const MARKERS = Buffer.from('00017f80819091a0bfc0c1c4c6c7c9cacbcecfd3d4d6d9dbdcdddfe0edf4ff', 'hex');
const POWERS = [0, 1, 4, 5, 6, 7, 8, 10, 12, 16, 17, 20, 24, 30, 31, 32, 49, 53];

/** A whole number close to `near`, or to a power of two. */
export function edgeNumber(random: Random, near: number): number {
  const centre = random.chance(0.5) ? near : 2 ** random.pick(POWERS);
  return Math.max(0, centre + random.pick([-1, -1, 0, 1, 1, random.integer(-40, 40)]));
}

/** One change that knows nothing of the format. */
export function mutateBytes(original: Uint8Array, donor: Uint8Array, random: Random): Buffer {
  const bytes = Buffer.from(original);
  if (bytes.length === 0) return Buffer.of(random.pick([...MARKERS]));
  const at = random.integer(0, bytes.length - 1);
  const end = Math.min(bytes.length, at + random.pick([1, 2, 4, 8, 32, 512]));
  const from = random.integer(0, donor.length);
  const piece = donor.subarray(from, from + end - at);
  return random.pick<() => Buffer>([
    () => bytes.fill(bytes[at]! ^ (1 << random.integer(0, 7)), at, at + 1),
    () => bytes.fill(random.pick([...MARKERS]), at, at + 1),
    () => bytes.fill(random.pick([0, 0xff, random.pick([...MARKERS])]), at, end),
    () => bytes.subarray(0, at),
    () => Buffer.concat([bytes.subarray(0, at), bytes.subarray(end)]),
    () => Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at)]),
    () => Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + piece.length)]),
  ])();
}
