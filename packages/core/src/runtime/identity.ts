import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import type { Crypto, PublicKey } from '../ports.ts';
import type { Identity } from '../wire/records.ts';
import { describeMachine, sameMachine } from '../wire/results.ts';

/** Who this process is. The directory id is fresh, and counts only if the storage turns out to be empty. */
export function identify(roster: Roster, key: PublicKey, machine: AnyMachine, crypto: Crypto): Identity {
  const { id: cluster, replicas } = roster.cluster;
  const index = replicas.findIndex(({ publicKey }) => publicKey === key);
  if (index < 0) {
    const caller = roster.callerOf(key);
    const whose = caller
      ? `belongs to the ${caller.role} "${caller.id}", not to a replica`
      : 'is not in the cluster file';
    const names = replicas.map(({ id }) => id).join(', ');
    throw new XPaxosError(
      'UNAUTHORIZED',
      `The key ${whose}. Use the key of one of this cluster's replicas: ${names}.`,
    );
  }
  return {
    cluster,
    fingerprint: roster.fingerprint,
    replica: roster.nameOf(index),
    index,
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
        'Use the cluster file that it was made with, or an empty directory.',
    );
  }
  if (stored.fingerprint !== expected.fingerprint) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `${holds} data made under other ids, keys or limits than the cluster file has now. ` +
        'Only addresses, certificates, allowPlaintext, deltaMs and skewMs may be edited; put the rest back.',
    );
  }
  if (stored.index !== expected.index) {
    throw new XPaxosError(
      'WRONG_CLUSTER',
      `${holds} the data of replica ${stored.replica}, but the key is that of ${expected.replica}. ` +
        'Give each replica its own key and directory.',
    );
  }
  if (!sameMachine(stored.machine, expected.machine)) {
    throw new XPaxosError(
      'MACHINE_MISMATCH',
      `${holds} the machine ${describeMachine(stored.machine)}, not ${describeMachine(expected.machine)}. ` +
        'Start it with the machine that it was made with.',
    );
  }
}
