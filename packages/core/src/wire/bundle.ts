import type { Crypto, Hash, Signature, Signer } from '../ports.ts';
import { change, type Change } from './change.ts';
import { bytes, count, decode, encode, hex, mapped, oneOf, optional, struct, text } from './codec.ts';
import type { Codec, TypeOf } from './codec.ts';
import type { SparingCrypto } from './hashing.ts';
import { BUNDLE_WEIGHT, OPERATION_WEIGHT } from './limits.ts';
import { Documents, joinPacked } from './msgpack.ts';

export const sessionId = text(32);

/** A bundle's body is this, and then its operations end to end. */
const header = struct({
  key: hex(64),
  /** Chosen by the client, to tell its sessions apart. */
  nonce: hex(32),
  kind: oneOf('open', 'calls', 'close', 'change', 'begin'),
  /** Given by the log when the session opened; empty in the opening bundle. */
  session: sessionId,
  /** The sequence number of the first operation. */
  first: count,
  /** The client holds the result of every operation below this number. */
  acknowledged: count,
  /** Of the machine: the one that an empty log is to `begin` at, or the newest that `calls` may run under. */
  version: optional(count),
  count,
});

export type BundleHeader = TypeOf<typeof header>;
export type BundleContents = Omit<BundleHeader, 'count' | 'version'> & {
  readonly version?: number;
  readonly operations: readonly Uint8Array[];
};

/** Operations from one session under one signature. */
export interface Bundle {
  readonly contents: BundleHeader;
  readonly body: Uint8Array;
  /** The part of the body that follows the header. */
  readonly operations: Uint8Array;
  /** What that part says, in a bundle that changes the members. Such a bundle needs no session. */
  readonly change: Change | undefined;
  readonly digest: Hash;
  readonly signature: Signature;
  /** What it takes up of the window. */
  readonly weight: number;
}

export function bundleText(cluster: string, digest: Hash): string {
  return `xpaxos/1 BUNDLE ${cluster} ${digest}`;
}

function parse(body: Uint8Array, signatureOf: (digest: Hash) => Signature, crypto: SparingCrypto): Bundle {
  const documents = new Documents(body);
  const contents = header.read(documents.next(), crypto);
  const weight = body.length + BUNDLE_WEIGHT + contents.count * OPERATION_WEIGHT;
  const digest = crypto.nameBundle?.(body.subarray(0, documents.offset)) ?? crypto.hash(body);
  const operations = body.subarray(documents.offset);
  return {
    contents,
    body,
    operations,
    change: contents.kind === 'change' ? decode(change, operations, crypto) : undefined,
    digest,
    signature: signatureOf(digest),
    weight,
  };
}

export function sealBundle(
  contents: BundleContents,
  cluster: string,
  signer: Signer,
  crypto: Crypto,
): Bundle {
  const { operations, version } = contents;
  const body = joinPacked(encode(header, { ...contents, version, count: operations.length }), operations);
  return parse(body, (digest) => signer.sign(bundleText(cluster, digest)), crypto);
}

export function sealChange(proposed: Change, cluster: string, signer: Signer, crypto: Crypto): Bundle {
  const sender = { key: signer.publicKey, nonce: crypto.random(16), session: '' };
  const operations = [encode(change, proposed)];
  return sealBundle(
    { ...sender, kind: 'change', first: 0, acknowledged: 0, operations },
    cluster,
    signer,
    crypto,
  );
}

export const bundle: Codec<Bundle> = mapped(
  struct({ body: bytes, signature: hex(128) }),
  ({ body, signature }, crypto) => parse(body, () => signature, crypto),
  (value) => value,
);
