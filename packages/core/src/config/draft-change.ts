import type { Change } from '../wire/change.ts';
import type { Members, ReplicaConfig } from './cluster.ts';
import type { Roster } from './roster.ts';

function isSame(a: ReplicaConfig, b: ReplicaConfig | undefined): boolean {
  return a.id === b?.id && a.address === b.address && a.certificate === b.certificate;
}

/**
 * The change that leads from a roster's members to `wanted`, whose voters come first. It names the address of
 * `moved` even if the roster has it already, as from a file that was edited.
 */
export function draftChange(roster: Roster, wanted: Members, moved?: string): Change {
  const { replicas, clients } = roster.cluster;
  const kept = new Set(wanted.clients.map(({ publicKey }) => publicKey));
  const known = new Set(clients.map(({ publicKey }) => publicKey));
  return {
    epoch: roster.epoch,
    voters: wanted.replicas.filter(({ standby }) => !standby).length,
    seats: wanted.replicas.map((config) => {
      const from = roster.indexOf(config.publicKey);
      const isKnown = config.id !== moved && isSame(config, replicas[from ?? -1]);
      return { from, config: isKnown ? undefined : config };
    }),
    added: wanted.clients.filter(({ publicKey }) => !known.has(publicKey)),
    revoked: [...known].filter((key) => !kept.has(key)),
  };
}
