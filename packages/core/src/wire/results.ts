import { MAX_NAME_LENGTH, MAX_VERSIONS } from '../machine/define-machine.ts';
import type { Crypto, Hash } from '../ports.ts';
import { sessionId } from './bundle.ts';
import { bytes, count, flag, hash, list, optional, struct, text, union, type TypeOf } from './codec.ts';

export const machineId = struct({ name: text(MAX_NAME_LENGTH), version: count });
export type MachineId = TypeOf<typeof machineId>;

export const versions = list(count, MAX_VERSIONS);
/** A replica's word on the version in force, those in its code, and those that a restart would run. */
export const machineStatus = struct({
  name: text(MAX_NAME_LENGTH),
  version: optional(count),
  holds: versions,
  needs: versions,
});

export function describeMachine({ name, version }: MachineId): string {
  return `${JSON.stringify(name)} version ${version}`;
}

/** What became of one bundle or read. */
export const answer = union({
  opened: { session: sessionId, machine: machineId },
  /** The results of its first operations, end to end: of all, unless they grew too large. */
  executed: { machine: machineId, count, results: bytes },
  /** Not executed: an earlier operation is missing, or its key has too many results under way. */
  deferred: {},
  /** Not executed, now or later: the machine was upgraded beyond what its sender knows. */
  outdated: { machine: machineId },
  /** It was executed, but its results are no longer held. */
  stale: {},
  'no-session': {},
});
export type Answer = TypeOf<typeof answer>;

export const merklePath = list(struct({ sibling: hash, isLeft: flag }), 16);
export type MerklePath = TypeOf<typeof merklePath>;

/** The running hash before the first entry. */
export const NO_RESULTS: Hash = '0'.repeat(64);

export function leafHash(crypto: Crypto, bundleDigest: Hash, encodedAnswer: Uint8Array): Hash {
  return crypto.hash(`xpaxos/1 leaf ${bundleDigest} ${crypto.hash(encodedAnswer)}`);
}

function nodeHash(crypto: Crypto, left: Hash, right: Hash): Hash {
  return crypto.hash(`xpaxos/1 node ${left} ${right}`);
}

/** Each link covers the head too, so that a later receipt can refute an earlier RESULT. */
export function runningHash(crypto: Crypto, previous: Hash, head: Hash, root: Hash): Hash {
  return crypto.hash(`xpaxos/1 results ${previous} ${head} ${root}`);
}

/** A Merkle tree over one entry's answers, so that each client is shown only its own. */
export class MerkleTree {
  readonly root: Hash;
  private readonly levels: (readonly Hash[])[] = [];

  constructor(crypto: Crypto, leaves: readonly Hash[]) {
    let level = leaves;
    while (level.length > 1) {
      this.levels.push(level);
      const above: Hash[] = [];
      for (let index = 0; index < level.length; index += 2) {
        const right = level[index + 1];
        above.push(right === undefined ? level[index]! : nodeHash(crypto, level[index]!, right));
      }
      level = above;
    }
    this.root = level[0] ?? NO_RESULTS;
  }

  path(leaf: number): MerklePath {
    return this.levels.flatMap((level, height) => {
      const index = leaf >> height;
      const sibling = level[index ^ 1];
      return sibling === undefined ? [] : [{ sibling, isLeft: index % 2 === 1 }];
    });
  }
}

export function rootOf(crypto: Crypto, leaf: Hash, path: MerklePath): Hash {
  return path.reduce(
    (node, { sibling, isLeft }) =>
      isLeft ? nodeHash(crypto, sibling, node) : nodeHash(crypto, node, sibling),
    leaf,
  );
}
