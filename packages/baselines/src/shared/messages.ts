import { MAX_REPLICAS } from '@xpaxos/core';
import { codec, entry, MAX_ENTRIES_IN_FLIGHT, point } from '@xpaxos/core/internal';

const { bytes, count, hash, hex, list, optional, struct, union } = codec;

const MAX_RUNS = 1024;
export const MAX_LANDMARKS = 6;
export const ADDRESS_DIGITS = 16;

/** PBFT: the latest entry that a replica saw a quorum accept. `start` is the head that its view began with. */
export const lock = struct({ view: count, start: hash, point });
/** PBFT: the heads that a replica accepted in one view, from `first` on. All before was decided or inherited. */
export const runs = list(
  struct({ view: count, start: hash, first: count, heads: list(hash, MAX_ENTRIES_IN_FLIGHT + 1) }),
  MAX_RUNS,
);
const report = struct({ view: count, signer: count, lock, runs, signature: hex(128) });

export const message = union({
  /** `wish` is the view that the sender wants, and `decided` some decided points, the latest first. */
  beat: {
    view: count,
    startView: count,
    wish: count,
    decided: list(point, MAX_LANDMARKS),
    checkpointed: count,
  },
  /** Paxos's 2a, PBFT's PRE-PREPARE, Zyzzyva's ORDER-REQ. Only Paxos says what is `decided`. */
  propose: { view: count, entry, decided: optional(point) },

  /** Paxos's 1b. A beat that names a higher ballot serves as 1a. */
  promise: { view: count, startView: count, tip: point },
  /** Paxos's 2a for all that a ballot inherits. */
  lead: { view: count, start: point, followers: list(count, MAX_REPLICAS) },
  /** Paxos's 2b. */
  accepted: { view: count, tip: point },

  /** PBFT's PREPARE for all up to `accepted`, and its COMMIT for all up to `prepared`. */
  vote: { view: count, start: hash, accepted: point, prepared: optional(point) },
  'view-change': { report },
  'new-view': { view: count, reports: list(report, MAX_REPLICAS) },

  /** A client asks for the answers to the sessions whose nonces begin with `address`. */
  listen: { address: hex(ADDRESS_DIGITS) },
  answer: { view: count, point, bundle: hash, answer: bytes },
});

export type Message = codec.TypeOf<typeof message>;
export type MessageOf<Type extends Message['type']> = Extract<Message, { type: Type }>;
export type Lock = codec.TypeOf<typeof lock>;
export type Run = codec.TypeOf<typeof runs>[number];
export type Report = codec.TypeOf<typeof report>;
