import type { Job } from '../../job.ts';
import type { ChunkPart, Crypto } from '../../ports.ts';
import type { Pages } from '../pages.ts';

export interface CheckedPart extends ChunkPart {
  readonly checksum: number;
}

/** The first 52 bits of a hash, which a number holds exactly. */
export function keyOf(digest: string): number {
  return parseInt(digest.slice(0, 13), 16);
}

/** A part that fails its checksum is taken from the whole page, which is checked and repaired. */
export function* readChecked(pages: Pages, crypto: Crypto, parts: readonly CheckedPart[]): Job<Uint8Array[]> {
  const read = parts.length > 0 ? yield* pages.readParts(parts) : [];
  const checked: Uint8Array[] = [];
  for (const [at, { hash, offset, length, checksum }] of parts.entries()) {
    const bytes = read[at];
    const isSound = bytes && keyOf(crypto.hash(bytes)) === checksum;
    checked.push(isSound ? bytes : (yield* pages.read(hash)).slice(offset, offset + length));
  }
  return checked;
}
