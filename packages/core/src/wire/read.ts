import type { Crypto, Hash, PublicKey } from '../ports.ts';
import { bytes, count, encode, hex, mapped, struct, type Codec, type TypeOf } from './codec.ts';
import { BUNDLE_WEIGHT, OPERATION_WEIGHT } from './limits.ts';
import { Documents, joinPacked } from './msgpack.ts';

/** A read's body is this, and then its queries end to end. */
const header = struct({
  key: hex(64),
  /** Nobody can guess it, so members who sign for it did so after the queries were made. */
  nonce: hex(32),
  count,
});

/** Queries that go round the log. They need no signature: a lying primary could learn nothing new by them. */
export interface ReadRequest {
  readonly contents: TypeOf<typeof header>;
  readonly body: Uint8Array;
  readonly operations: Uint8Array;
  readonly digest: Hash;
  readonly weight: number;
}

function parse(body: Uint8Array, crypto: Crypto): ReadRequest {
  const documents = new Documents(body);
  const contents = header.read(documents.next(), crypto);
  const weight = body.length + BUNDLE_WEIGHT + contents.count * OPERATION_WEIGHT;
  return { contents, body, operations: body.subarray(documents.offset), digest: crypto.hash(body), weight };
}

export function makeRead(key: PublicKey, operations: readonly Uint8Array[], crypto: Crypto): ReadRequest {
  const fields = { key, nonce: crypto.random(16), count: operations.length };
  return parse(joinPacked(encode(header, fields), operations), crypto);
}

export const readRequest: Codec<ReadRequest> = mapped(bytes, parse, ({ body }) => body);
