import { extendRoster } from '../config/history.ts';
import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import type { Crypto, PublicKey } from '../ports.ts';
import type { DurableState } from '../protocol/durable-state.ts';
import type { Identity } from '../wire/records.ts';
import { describeMachine } from '../wire/results.ts';
import type { Succession } from '../wire/succession.ts';
import { Verifier } from '../wire/verifier.ts';

/** Why a key that once had a seat has none now. Undefined for any other key. */
export function removal(roster: Roster, key: PublicKey): XPaxosError | undefined {
  if (roster.indexOf(key) !== undefined) return undefined;
  let after = roster;
  while (after.origin && after.origin.previous.indexOf(key) === undefined) after = after.origin.previous;
  const before = after.origin?.previous;
  if (!before) return undefined;
  const id = before.nameOf(before.indexOf(key)!);
  return new XPaxosError(
    'REMOVED',
    after.cluster.replicas.some((replica) => replica.id === id)
      ? `The key of ${id} was replaced in epoch ${after.epoch}. Start it with its new key, the new cluster file and the same data directory.`
      : `${id} was removed from the cluster in epoch ${after.epoch}. Its data is no longer needed; destroy its key.`,
  );
}

/** For the epoch of the cluster file or that of the data, whichever is later. */
export function resumeEpoch(filed: Verifier, { successions }: DurableState, key: PublicKey): Verifier {
  const { roster, crypto } = filed;
  const isOfData = ({ entry }: Succession, epoch: number): boolean =>
    entry.head === (successions[epoch]?.entry ?? entry).head;
  if (!roster.successions.every(isOfData)) {
    throw new XPaxosError(
      'ANARCHY',
      'The cluster file and the data directory have different histories of members, so more replicas lied than the cluster tolerates. ' +
        'Keep every data directory, and decide which history to continue from.',
    );
  }
  if (successions.length <= roster.epoch) return filed;
  const resumed = extendRoster(roster, successions.slice(roster.epoch), crypto);
  const removed = removal(resumed, key);
  if (removed) throw removed;
  return new Verifier(resumed, crypto);
}

/** Who this process is. The directory id is fresh, and counts only if the storage turns out to be empty. */
export function identify(roster: Roster, key: PublicKey, machine: AnyMachine, crypto: Crypto): Identity {
  const { id: cluster, replicas } = roster.cluster;
  const index = roster.indexOf(key);
  if (index === undefined) {
    const removed = removal(roster, key);
    if (removed) throw removed;
    const caller = roster.callerOf(key);
    const problem = caller
      ? `belongs to the ${caller.role} "${caller.id}", not to a replica. Use`
      : 'is not in the cluster file. If it is new or rotated, the file may be old: start with the one that `xpaxos members` rewrote. Otherwise use';
    const names = replicas.map(({ id }) => id).join(', ');
    throw new XPaxosError(
      'UNAUTHORIZED',
      `The key ${problem} the key of one of this cluster's replicas: ${names}.`,
    );
  }
  return {
    cluster,
    fingerprint: roster.fingerprint,
    replica: roster.nameOf(index),
    machine: { name: machine.name, version: machine.version },
    directory: crypto.random(16),
    replacesLostData: false,
  };
}

export function checkIdentity(stored: Identity, expected: Identity, storageName: string): void {
  const holds = `The data directory ${storageName} holds`;
  if (stored.cluster !== expected.cluster) {
    throw new XPaxosError(
      'WRONG_CLUSTER',
      `${holds} data of cluster ${stored.cluster}, but the cluster file is for ${expected.cluster}. ` +
        'Use the cluster file that it was made with: for restored data, the one that "xpaxos restore" wrote. ' +
        "If that is the wrong cluster, give the directory that has this one's data.",
    );
  }
  if (stored.fingerprint !== expected.fingerprint) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `${holds} data made under other ids, keys or limits than the cluster file has now. ` +
        'Only addresses, certificates, allowPlaintext, deltaMs and skewMs may be edited; put the rest back, ' +
        'and change members with `xpaxos members`.',
    );
  }
  if (stored.replica !== expected.replica) {
    throw new XPaxosError(
      'WRONG_CLUSTER',
      `${holds} the data of replica ${stored.replica}, but the key is that of ${expected.replica}. ` +
        'Give each replica its own key and directory.',
    );
  }
  if (stored.machine.name !== expected.machine.name) {
    throw new XPaxosError(
      'MACHINE_MISMATCH',
      `${holds} the machine ${describeMachine(stored.machine)}, not ${describeMachine(expected.machine)}. ` +
        'Start it with the machine that it was made with.',
    );
  }
}
