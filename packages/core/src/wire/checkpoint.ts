import type { Crypto, Hash } from '../ports.ts';
import {
  bytes,
  count,
  decode,
  encode,
  flag,
  hash,
  list,
  mapped,
  struct,
  type Codec,
  type TypeOf,
} from './codec.ts';
import { receipt } from './statement.ts';

/** With chunks of 1 MiB, this many hashes still fit one frame. */
export const MAX_CHUNKS = 30_000;

const contents = struct({
  version: count,
  position: count,
  head: hash,
  time: count,
  /** The running hash of results. */
  results: hash,
  commandCount: count,
  machineVersion: count,
  /** No entry before such a checkpoint is kept, so that nobody has to run that migration again. */
  followsMigration: flag,
  /** The work of writing it, which sets the distance to the next. */
  cost: count,
  /** In this order, so many chunks list the pages and hold the sessions and the ids. The rest is the state. */
  listChunks: count,
  sessionChunks: count,
  idChunks: count,
  chunks: list(hash, MAX_CHUNKS),
});

export const PAGES_PER_LIST = 8192;
export const pageList = list(hash, PAGES_PER_LIST);

export const CHECKPOINT_VERSION = 1;

/** Says what a checkpoint consists of. Its digest is what replicas sign. */
export interface Manifest extends TypeOf<typeof contents> {
  readonly encoded: Uint8Array;
  readonly digest: Hash;
}

export function listsOf({ chunks, listChunks }: Manifest): Hash[] {
  return chunks.slice(0, listChunks);
}

function digestOf(crypto: Crypto, encoded: Uint8Array): Hash {
  return crypto.hash(`xpaxos/1 manifest ${crypto.hash(encoded)}`);
}

export function makeManifest(crypto: Crypto, fields: Omit<TypeOf<typeof contents>, 'version'>): Manifest {
  const versioned = { version: CHECKPOINT_VERSION, ...fields };
  const encoded = encode(contents, versioned);
  return { ...versioned, encoded, digest: digestOf(crypto, encoded) };
}

const manifest: Codec<Manifest> = mapped(
  bytes,
  // A copy, since it is kept far longer than the frame that it came in.
  (encoded, crypto): Manifest => ({
    ...decode(contents, encoded, crypto),
    encoded: new Uint8Array(encoded),
    digest: digestOf(crypto, encoded),
  }),
  ({ encoded }) => encoded,
);

/** A stable checkpoint: t+1 replicas signed its manifest's digest, so a correct one did. */
export const checkpoint = struct({ manifest, votes: receipt });
export type Checkpoint = TypeOf<typeof checkpoint>;
