import { XPaxosError } from '@xpaxos/core';
import type { ReplicaConfig } from '@xpaxos/core';
import { LINK_VERSION } from './messages.ts';
import type { Refusal } from './messages.ts';

/** A listener's refusal, or its failure to prove its own key. */
export type DialProblem = Exclude<Refusal, 'crossed'> | 'impostor' | 'intercepted';

const nameOf = ({ id, address }: ReplicaConfig): string => `${id} at ${address}`;

const PROBLEMS: Record<DialProblem, readonly [XPaxosError['code'], string]> = {
  version: [
    'UNSUPPORTED_VERSION',
    `it does not speak version ${LINK_VERSION} of the link protocol. Run the same release of xpaxos on both ends`,
  ],
  malformed: [
    'UNREACHABLE',
    'what answers there does not follow the xpaxos handshake. Check the address in the cluster file',
  ],
  cluster: [
    'WRONG_CLUSTER',
    'what answers there belongs to another cluster. Use the cluster file that it was started with, or correct the address',
  ],
  listener: [
    'WRONG_CLUSTER',
    'the replica there has another key than the cluster file gives. Check its address, and that it was started with its own key file. If its key was rotated, one side has an old cluster file: restart that side with the newest',
  ],
  key: [
    'UNAUTHORIZED',
    'it does not admit this key. The key may have been removed, revoked or rotated, or never added: see `xpaxos members list`. ' +
      "If it is listed, that replica's cluster file is older than this one: let it catch up, or restart it with the newest file",
  ],
  signature: ['UNAUTHORIZED', "it refused this key's signature. Check the key file and the crypto adapter"],
  crowded: [
    'OVERLOADED',
    'too many connections are waiting there to prove their keys. Try again, and look for what opens them',
  ],
  full: [
    'OVERLOADED',
    'it has as many client connections as it allows. Close some, or raise its "maxClients" and its limit on open files',
  ],
  'key-full': [
    'OVERLOADED',
    'it has as many connections of this key as it allows. Close some, or raise its "maxClientsPerKey"',
  ],
  intercepted: [
    'UNAUTHORIZED',
    'what answers there could not prove that the TLS connection ends at the replica. Check its address and "certificate" in the cluster file, and that no proxy ends TLS on the way',
  ],
  impostor: [
    'UNAUTHORIZED',
    "what answers there could not prove that it holds the replica's key. Check the address, and who is listening on it",
  ],
};

export function refused(replica: ReplicaConfig, problem: DialProblem): XPaxosError {
  const [code, explanation] = PROBLEMS[problem];
  return new XPaxosError(code, `Cannot link to replica ${nameOf(replica)}: ${explanation}.`);
}

export function unreachable(replica: ReplicaConfig, cause: string): XPaxosError {
  return new XPaxosError(
    'UNREACHABLE',
    `Cannot reach replica ${nameOf(replica)} (${cause}). Start it, or check its address and the network.`,
  );
}
