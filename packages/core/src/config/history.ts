import { hexToBytes } from '@noble/hashes/utils.js';
import type { Crypto } from '../ports.ts';
import { unlessMalformed } from '../wire/codec.ts';
import { decodeSuccession, type Succession } from '../wire/succession.ts';
import { Verifier } from '../wire/verifier.ts';
import type { Cluster, Members } from './cluster.ts';
import { nextMembers } from './next-members.ts';
import { Roster } from './roster.ts';

function foundingRoster({ history, ...present }: Cluster, crypto: Crypto): Roster {
  const { replicas, clients } = history ?? present;
  return new Roster({ ...present, replicas, clients }, crypto);
}

function agreedPart({ replicas, clients }: Members): string {
  return JSON.stringify([
    replicas.map(({ id, publicKey, standby = false }) => [id, publicKey, standby]),
    clients.map(({ id, publicKey, role }) => `${id} ${publicKey} ${role}`).sort(),
  ]);
}

/** For successions that were checked before. */
export function extendRoster(roster: Roster, chain: readonly Succession[], crypto: Crypto): Roster {
  return chain.reduce(
    (last, succession) =>
      last.next(succession, nextMembers(last.cluster, succession.change, crypto) as Members, crypto),
    roster,
  );
}

/** The roster of a checked cluster file, with those of the epochs before it. */
export function rosterOf(cluster: Cluster, crypto: Crypto): Roster {
  const chain = cluster.history?.changes.map((text) => decodeSuccession(hexToBytes(text), crypto)) ?? [];
  const last = chain.pop();
  const earlier = extendRoster(foundingRoster(cluster, crypto), chain, crypto);
  // The file's own addresses count, since they may have been edited.
  return last ? earlier.next(last, cluster, crypto) : earlier;
}

/** Why a file's history does not lead to its members, if it does not. */
export function flawInHistory(cluster: Cluster, crypto: Crypto): string | undefined {
  if (!cluster.history) {
    return cluster.replicas.some(({ standby }) => standby)
      ? 'a replica stands by that no change added'
      : undefined;
  }
  let verifier = new Verifier(foundingRoster(cluster, crypto), crypto);
  for (const [index, text] of cluster.history.changes.entries()) {
    const succession = unlessMalformed(() => decodeSuccession(hexToBytes(text), crypto));
    const next = succession && verifier.follow([succession]);
    if (!next || next === verifier) return `"history.changes[${index}]" is altered, or from another cluster`;
    verifier = next;
  }
  return agreedPart(verifier.roster.cluster) === agreedPart(cluster)
    ? undefined
    : 'its ids, keys or roles are not those that its "history" leads to';
}
