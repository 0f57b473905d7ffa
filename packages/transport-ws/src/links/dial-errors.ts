import { XPaxosError } from '@xpaxos/core';
import type { ReplicaConfig } from '@xpaxos/core';
import { LINK_VERSION } from './messages.ts';
import type { Refusal } from './messages.ts';

/** A listener's refusal, or `impostor` if it failed to prove its own key. */
export type DialProblem = Exclude<Refusal, 'crossed'> | 'impostor';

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
    'the replica there has another key than the cluster file gives. Check its address, and that it was started with its own key file',
  ],
  key: [
    'UNAUTHORIZED',
    'its cluster file does not admit this key. Use a key that is listed there, or add this one on every replica',
  ],
  signature: ['UNAUTHORIZED', "it refused this key's signature. Check the key file and the crypto adapter"],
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
