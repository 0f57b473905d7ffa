import type { Crypto } from '../ports.ts';
import { sessionId } from '../wire/bundle.ts';
import { bytes, count, decode, encode, flag, hex, list, union, type TypeOf } from '../wire/codec.ts';
import { CHUNK_BYTES } from './state/held-state.ts';

const MAX_ROWS_PER_CHUNK = 1024;

/** The session table as a checkpoint holds it: each session, followed by the answers that it holds. */
const row = union({
  session: { key: hex(64), nonce: hex(32), id: sessionId, isUsed: flag, next: count },
  held: { first: count, end: count, encoded: bytes },
});
const rows = list(row, MAX_ROWS_PER_CHUNK);

export type SessionRow = TypeOf<typeof row>;

export function* encodeRows(all: readonly SessionRow[]): Generator<Uint8Array> {
  let chunk: SessionRow[] = [];
  let size = 0;
  for (const next of all) {
    const length = next.type === 'held' ? next.encoded.length : 0;
    if (chunk.length === MAX_ROWS_PER_CHUNK || (chunk.length > 0 && size + length > CHUNK_BYTES)) {
      yield encode(rows, chunk);
      [chunk, size] = [[], 0];
    }
    chunk.push(next);
    size += length;
  }
  if (chunk.length > 0) yield encode(rows, chunk);
}

export function decodeRows(chunk: Uint8Array, crypto: Crypto): readonly SessionRow[] {
  return decode(rows, chunk, crypto);
}
