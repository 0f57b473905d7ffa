import { createHash } from 'node:crypto';
import { nativeCrypto } from '@xpaxos/crypto';
import { demandEqual } from './check.ts';

type Pieces = readonly (Uint8Array | undefined)[];

/** Bytes that depend on `seed` alone. They are a view into a larger buffer, as a replica's often are. */
export function sample(length: number, seed: number | string): Uint8Array {
  const padded = createHash('shake128', { outputLength: length + 2 }).update(String(seed));
  return new Uint8Array(padded.digest()).subarray(1, -1);
}

export function samples(count: number, length: number, seed = ''): Uint8Array[] {
  return Array.from({ length: count }, (_, index) => sample(length, `${seed}${index}`));
}

export function hashOf(bytes: Uint8Array): string {
  return nativeCrypto.hash(bytes);
}

/** Compares digests, which keeps a failure readable. */
export function demandBytes(what: string, actual: Pieces, expected: Pieces): void {
  const describe = (pieces: Pieces): unknown[] =>
    Array.from(pieces, (bytes) => bytes && `${bytes.length} bytes ${hashOf(bytes).slice(0, 12)}`);
  demandEqual(what, describe(actual), describe(expected));
}
