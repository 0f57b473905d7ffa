import type { Crypto, Hash, Signature, Signer } from '../ports.ts';
import { bytes, count, decode, encode, hex, list, mapped, oneOf, struct, text } from './codec.ts';
import type { Codec, TypeOf } from './codec.ts';
import { BUNDLE_WEIGHT, MAX_OPERATIONS_PER_BUNDLE, OPERATION_WEIGHT } from './limits.ts';

export const sessionId = text(32);

const contents = struct({
  key: hex(64),
  /** Chosen by the client, to tell its sessions apart. */
  nonce: hex(32),
  kind: oneOf('open', 'calls', 'close'),
  /** Given by the log when the session opened; empty in the opening bundle. */
  session: sessionId,
  /** The sequence number of the first operation. */
  first: count,
  /** The client holds the result of every operation below this number. */
  acknowledged: count,
  operations: list(bytes, MAX_OPERATIONS_PER_BUNDLE),
});

export type BundleContents = TypeOf<typeof contents>;

/** Operations from one session under one signature. */
export interface Bundle {
  readonly contents: BundleContents;
  readonly body: Uint8Array;
  readonly digest: Hash;
  readonly signature: Signature;
  /** What it takes up of the window. */
  readonly weight: number;
}

export function bundleText(cluster: string, digest: Hash): string {
  return `xpaxos/1 BUNDLE ${cluster} ${digest}`;
}

function weigh(body: Uint8Array, { operations }: BundleContents): number {
  return body.length + BUNDLE_WEIGHT + operations.length * OPERATION_WEIGHT;
}

export function sealBundle(
  unsealed: BundleContents,
  cluster: string,
  signer: Signer,
  crypto: Crypto,
): Bundle {
  const body = encode(contents, unsealed);
  const digest = crypto.hash(body);
  const signature = signer.sign(bundleText(cluster, digest));
  return { contents: unsealed, body, digest, signature, weight: weigh(body, unsealed) };
}

export const bundle: Codec<Bundle> = mapped(
  struct({ body: bytes, signature: hex(128) }),
  ({ body, signature }, crypto): Bundle => {
    const read = decode(contents, body, crypto);
    return { contents: read, body, digest: crypto.hash(body), signature, weight: weigh(body, read) };
  },
  (value) => value,
);
