import type { ClientConfig, Members, ReplicaConfig } from '../../config/cluster.ts';
import { hideSecrets } from '../../config/parse-document.ts';
import type { Roster } from '../../config/roster.ts';
import { XPaxosError } from '../../errors.ts';
import type { PublicKey } from '../../ports.ts';
import type { ReplicaKey } from './types.ts';

/** One change. What it leaves out stays as it is, and its replicas are in no order yet. */
export interface Step extends Partial<Members> {
  /** Standbys that must catch up first. */
  readonly awaited?: readonly string[];
  readonly primary?: string;
  readonly rotated?: string;
  readonly moved?: string;
}

export interface Situation {
  readonly roster: Roster;
  readonly primary: string | undefined;
  /** The key that signs the changes. */
  readonly admin: PublicKey;
  /** Whether this call has made a change already. */
  readonly hasChanged: boolean;
}

/** The next step toward a goal, or undefined once it is reached. It has no memory, so any call can carry on another's work. */
export type Plan = (situation: Situation) => Step | undefined;

type Kind = keyof Members;

export function refusal(problem: string): XPaxosError {
  return new XPaxosError('BAD_CONFIG', hideSecrets(problem));
}

function find<K extends Kind>({ cluster }: Roster, kind: K, id: string): Members[K][number] | undefined {
  return cluster[kind].find((member) => member.id === id);
}

function get<K extends Kind>(roster: Roster, kind: K, id: string): Members[K][number] {
  const member = find(roster, kind, id);
  if (member) return member;
  const ids = roster.cluster[kind].map((each) => each.id);
  const choices = `${ids.slice(0, 30).join(', ')}${ids.length > 30 ? ' and so on' : ''}`;
  throw refusal(`There is no ${kind.slice(0, -1)} ${JSON.stringify(id)}. Name one of ${choices}.`);
}

export function wasEver(roster: Roster, fits: (roster: Roster) => unknown): boolean {
  for (let each: Roster | undefined = roster; each; each = each.origin?.previous) if (fits(each)) return true;
  return false;
}

function hasLeft(roster: Roster, kind: Kind, id: string): boolean {
  return !find(roster, kind, id) && wasEver(roster, (earlier) => find(earlier, kind, id));
}

function checkKeyUnused(roster: Roster, { id, publicKey }: ReplicaConfig | ClientConfig): void {
  const owner = roster.callerOf(publicKey);
  if (owner) throw refusal(`The key given for ${id} is already that of ${owner.id}. Make a new one.`);
  const holds = ({ cluster }: Roster): boolean =>
    [cluster.replicas, cluster.clients].some((list) => list.some((each) => each.publicKey === publicKey));
  if (wasEver(roster, holds))
    throw refusal(`The key given for ${id} was retired from this cluster. Destroy it, and make a new one.`);
}

function checkAddressFree({ cluster }: Roster, { id, address }: ReplicaConfig): void {
  const holder = cluster.replicas.find((replica) => replica.address === address && replica.id !== id);
  if (!holder) return;
  throw refusal(
    `${address} is the address of ${holder.id}. Choose another; for a new key or an empty disk at that address, rotate ${holder.id}.`,
  );
}

function withoutCertificate(id: string): XPaxosError {
  return refusal(
    `Links are TLS, and ${id} has no "certificate". Give the one that was made with its key, or "supplied" if it will show your own.`,
  );
}

interface Difference {
  readonly detail: string;
  /** The words after `xpaxos members` that make it as asked. */
  readonly remedy: string;
}

function taken(id: string, found: readonly (Difference | false)[], then = 'repeat this'): XPaxosError {
  const differences = found.filter((difference) => difference !== false);
  const details = differences.map(({ detail }) => detail).join(' and ');
  const commands = [...new Set(differences.map(({ remedy }) => `\`xpaxos members ${remedy}\``))].join(
    ' and ',
  );
  return new XPaxosError(
    'CONFLICT',
    `${id} is a member already, with ${details}. To change that, run ${commands}, and then ${then}. For another member, choose another id.`,
  );
}

function changed({ cluster }: Roster, ids: readonly string[], to: Partial<ReplicaConfig>): ReplicaConfig[] {
  return cluster.replicas.map((replica) => (ids.includes(replica.id) ? { ...replica, ...to } : replica));
}

export function add(replica: ReplicaConfig): Plan {
  return ({ roster }) => {
    const { replicas } = roster.cluster;
    const known = find(roster, 'replicas', replica.id);
    if (known?.publicKey === replica.publicKey && known.address === replica.address) return undefined;
    if (known) {
      const { id, address, publicKey } = replica;
      throw taken(id, [
        known.address !== address && {
          detail: `the address ${known.address}`,
          remedy: `move ${id} ${address}`,
        },
        known.publicKey !== publicKey && {
          detail: 'another key',
          remedy: `rotate ${id} --out <the key file that it should have>`,
        },
      ]);
    }
    checkKeyUnused(roster, replica);
    checkAddressFree(roster, replica);
    if (!replica.certificate && replicas.every(({ certificate }) => certificate))
      throw withoutCertificate(replica.id);
    return { replicas: [...replicas, { ...replica, standby: true }] };
  };
}

export function promote(ids: readonly string[]): Plan {
  return ({ roster }) => {
    const awaited = ids.filter((id) => get(roster, 'replicas', id).standby);
    if (awaited.length % 2 === 1) {
      throw refusal(
        `${roster.n + awaited.length} replicas would vote, and tolerating t faults takes 2t+1. Promote two at a time, or replace a voter.`,
      );
    }
    return awaited.length > 0
      ? { replicas: changed(roster, awaited, { standby: false }), awaited }
      : undefined;
  };
}

export function remove(ids: readonly string[]): Plan {
  return ({ roster }) => {
    const present = ids.filter((id) => !hasLeft(roster, 'replicas', id));
    const voters = present.filter((id) => !get(roster, 'replicas', id).standby);
    const left = roster.n - voters.length;
    if (left % 2 === 0) {
      throw refusal(
        `${left} replicas would vote, and tolerating t faults takes 2t+1. Remove two voters at a time, or replace one.`,
      );
    }
    // They serve the log until a commit shows that the others hold it, and the next step is such a commit.
    if (voters.length > 0) return { replicas: changed(roster, voters, { standby: true }) };
    const replicas = roster.cluster.replicas.filter(({ id }) => !present.includes(id));
    return present.length > 0 ? { replicas } : undefined;
  };
}

export function replace(old: string, next: string | ReplicaConfig): Plan {
  const id = typeof next === 'string' ? next : next.id;
  if (id === old) throw refusal(`${old} cannot replace itself. Choose a new id, or rotate its key.`);
  return (situation) => {
    const { roster } = situation;
    const isVoting = !hasLeft(roster, 'replicas', old) && !get(roster, 'replicas', old).standby;
    const successor = find(roster, 'replicas', id);
    if (!isVoting && (!successor || successor.standby))
      throw refusal(`${old} has no vote to hand over. Add and remove standbys, and replace only a voter.`);
    const adding = typeof next === 'string' ? undefined : add(next)(situation);
    if (adding) return adding;
    if (!isVoting) return remove([old])(situation);
    if (!get(roster, 'replicas', id).standby)
      throw refusal(`${id} votes already. Replace ${old} with a standby or a new replica.`);
    const replicas = changed(roster, [id], { standby: false });
    return {
      replicas: replicas.map((replica) => (replica.id === old ? { ...replica, standby: true } : replica)),
      awaited: [id],
    };
  };
}

export function rotate(id: string, { publicKey, certificate }: ReplicaKey): Plan {
  return ({ roster, hasChanged }) => {
    const before = get(roster, 'replicas', id);
    if (
      hasChanged ||
      (before.publicKey === publicKey && (certificate ?? before.certificate) === before.certificate)
    )
      return undefined;
    // A pinned certificate lies in the key file that is being retired.
    if (!certificate && (before.certificate ?? 'supplied') !== 'supplied') throw withoutCertificate(id);
    checkKeyUnused(roster, { ...before, publicKey });
    const replicas = changed(roster, [id], { publicKey, ...(certificate && { certificate }) });
    return { replicas, rotated: id };
  };
}

export function move(id: string, address: string): Plan {
  return ({ roster, hasChanged }) => {
    const before = get(roster, 'replicas', id);
    // This handle's file may have been edited, so only a change shows what the others know.
    const published = roster.successions
      .flatMap(({ change }) => change.seats)
      .findLast(({ config }) => config?.id === id)?.config;
    if (hasChanged || (published?.address === address && before.address === address)) return undefined;
    checkAddressFree(roster, { ...before, address });
    return { replicas: changed(roster, [id], { address }), moved: id };
  };
}

export function lead(id: string): Plan {
  return ({ roster, primary, hasChanged }) => {
    if (hasChanged || primary === id) return undefined;
    if (get(roster, 'replicas', id).standby)
      throw refusal(`${id} stands by, and only a voter can be primary. Promote it first.`);
    return { primary: id };
  };
}

export function addClient(client: ClientConfig): Plan {
  return ({ roster }) => {
    const known = find(roster, 'clients', client.id);
    if (known?.publicKey === client.publicKey && known.role === client.role) return undefined;
    if (known) {
      // A revoked key is never admitted again.
      const remedy = `revoke-client ${client.id}`;
      const differences = [
        known.role !== client.role && { detail: `the role ${known.role}`, remedy },
        known.publicKey !== client.publicKey && { detail: 'another key', remedy },
      ];
      throw taken(client.id, differences, 'add it again with a new key');
    }
    checkKeyUnused(roster, client);
    return { clients: [...roster.cluster.clients, client] };
  };
}

export function revokeClient(id: string): Plan {
  return ({ roster, admin }) => {
    if (hasLeft(roster, 'clients', id)) return undefined;
    const { publicKey } = get(roster, 'clients', id);
    const clients = roster.cluster.clients.filter((client) => client.id !== id);
    if (publicKey !== admin) return { clients };
    // Signing with the key that stays shows that somebody still has it.
    throw refusal(
      clients.some(({ role }) => role === 'admin')
        ? `${id} cannot revoke itself. Use the key of another admin.`
        : `${id} is the last admin. Add another, and revoke this one with the new key.`,
    );
  };
}
