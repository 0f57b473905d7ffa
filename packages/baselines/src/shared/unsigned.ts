import type { Signer } from '@xpaxos/core';
import { NONE, statementText, toCertificate } from '@xpaxos/core/internal';
import type { Point, Receipt, Roster } from '@xpaxos/core/internal';

const NO_SIGNATURE = '0'.repeat(128);

export function unsignedAs({ publicKey }: Signer): Signer {
  return { publicKey, sign: () => NO_SIGNATURE };
}

/** The runtime and the client keep a decided point in the form of a receipt. This one proves nothing. */
export function asReceipt({ cluster, epoch }: Roster, view: number, { position, head }: Point): Receipt {
  const claim = { kind: 'RESULT', view, position, head, digest: NONE, startView: 0 } as const;
  const line = `${statementText(cluster.id, epoch, 0, claim)} ${NO_SIGNATURE}`;
  return toCertificate([{ ...claim, cluster: cluster.id, epoch, signer: 0, signature: NO_SIGNATURE, line }]);
}
