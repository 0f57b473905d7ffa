import type { Crypto, Hash } from '../ports.ts';
import { bundle, type Bundle } from './bundle.ts';
import type { Change } from './change.ts';
import {
  bytes,
  count,
  decode,
  encode,
  hash,
  list,
  mapped,
  struct,
  type Codec,
  type TypeOf,
} from './codec.ts';
import { ENTRY_WEIGHT, MAX_BUNDLES_PER_ENTRY } from './limits.ts';
import type { Point } from './statement.ts';

const contents = struct({
  position: count,
  parent: hash,
  time: count,
  bundles: list(bundle, MAX_BUNDLES_PER_ENTRY),
});

/** An entry names no view, so a new view adopts a log without touching it. */
export interface Entry extends Point {
  readonly parent: Hash;
  readonly time: number;
  readonly bundles: readonly Bundle[];
  /** Covers the bundles through their digests, so that each payload is hashed once. */
  readonly content: Hash;
  /** What it takes up of the window; never less than its encoded size. */
  readonly weight: number;
  readonly encoded: Uint8Array;
}

export function headOf(crypto: Crypto, position: number, parent: Hash, time: number, content: Hash): Hash {
  return crypto.hash(`xpaxos/1 entry ${position} ${parent} ${time} ${content}`);
}

function complete(crypto: Crypto, fields: TypeOf<typeof contents>, encoded: Uint8Array): Entry {
  const { position, parent, time, bundles } = fields;
  let listed = 'xpaxos/1 bundles';
  let weight = ENTRY_WEIGHT;
  for (const item of bundles) {
    listed += ` ${item.digest} ${item.signature}`;
    weight += item.weight;
  }
  const content = crypto.hash(listed);
  const head = headOf(crypto, position, parent, time, content);
  return { position, head, parent, time, bundles, content, weight, encoded };
}

export function makeEntry(crypto: Crypto, parent: Point, time: number, bundles: readonly Bundle[]): Entry {
  const fields = { position: parent.position + 1, parent: parent.head, time, bundles };
  return complete(crypto, fields, encode(contents, fields));
}

export function decodeEntry(encoded: Uint8Array, crypto: Crypto): Entry {
  return complete(crypto, decode(contents, encoded, crypto), encoded);
}

/** A change of members has an entry to itself. */
export function changeIn({ bundles }: Entry): Change | undefined {
  return bundles.length === 1 ? bundles[0]!.change : undefined;
}

export function parentOf({ position, parent }: Pick<Entry, 'position' | 'parent'>): Point {
  return { position: position - 1, head: parent };
}

export function totalWeight(entries: readonly { readonly weight: number }[]): number {
  return entries.reduce((sum, { weight }) => sum + weight, 0);
}

export const entry: Codec<Entry> = mapped(bytes, decodeEntry, ({ encoded }) => encoded);
