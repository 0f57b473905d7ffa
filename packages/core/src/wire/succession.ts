import type { Crypto } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Change } from './change.ts';
import { bytes, count, decode, encode, list, malformed, mapped, optional, struct } from './codec.ts';
import type { Codec, TypeOf } from './codec.ts';
import { changeIn, entry } from './entry.ts';
import { receipt, start } from './statement.ts';

export const MAX_EPOCHS = 4096;
const VERSION = 1;

const contents = struct({
  version: count,
  entry,
  receipt,
  /** At the end of the first epoch: one of its STARTs, which says whose directories founded the cluster. */
  founding: optional(start),
});

/** The proof that an epoch has ended, and who is in the next: its last entry, and the receipt for that. */
export interface Succession extends TypeOf<typeof contents> {
  readonly change: Change;
  readonly encoded: Uint8Array;
}

export function decodeSuccession(received: Uint8Array, crypto: Crypto): Succession {
  // A copy, since it is kept for good.
  const encoded = new Uint8Array(received);
  const fields = decode(contents, encoded, crypto);
  if (fields.version !== VERSION) malformed(`a change of format ${VERSION}`);
  return { ...fields, change: changeIn(fields.entry) ?? malformed('a change'), encoded };
}

export function makeSuccession(crypto: Crypto, fields: Omit<TypeOf<typeof contents>, 'version'>): Succession {
  return decodeSuccession(encode(contents, { version: VERSION, ...fields }), crypto);
}

export const succession: Codec<Succession> = mapped(bytes, decodeSuccession, ({ encoded }) => encoded);
export const successions = list(succession, MAX_EPOCHS);

/** The index, after the last of `chain`, of the key that had `index` in `epoch`. */
export function seatAfter(
  chain: readonly Succession[],
  epoch: number,
  index: ReplicaIndex,
): ReplicaIndex | undefined {
  if (epoch > chain.length) return undefined;
  const seat = chain
    .slice(epoch)
    .reduce((before, { change }) => change.seats.findIndex(({ from }) => from === before), index);
  return seat < 0 ? undefined : seat;
}
