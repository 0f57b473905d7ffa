import { count, hash, hex, list, optional, struct, union, type TypeOf } from './codec.ts';
import { MAX_ENTRIES_IN_FLIGHT } from './limits.ts';
import { certificate, receipt, statement } from './statement.ts';

/** How far back a wrong RESULT can lie from the receipt that refutes it. */
export const MAX_RESULT_STEPS = 1024;

/** In each case `signed` is the statement of the accused. */
export const evidence = union({
  /** Two statements that one key may not both make. */
  equivocation: { signed: statement, other: statement },
  /** A report that ends before a certificate which its sender had signed. */
  omission: { signed: statement, certificate },
  /** A report whose log has `head` where the certificate has another; `links` lead from there to its end. */
  contradiction: {
    signed: statement,
    certificate,
    head: hash,
    links: list(struct({ time: count, content: hash }), MAX_ENTRIES_IN_FLIGHT),
  },
  /** A RESULT that differs from the certified one; `steps` lead from its position to the receipt's. */
  'wrong-result': {
    signed: statement,
    receipt,
    previous: optional(hash),
    steps: list(struct({ head: hash, root: hash }), MAX_RESULT_STEPS),
  },
  /** A CHECKPOINT whose digest differs from the one that t+1 replicas signed. */
  'wrong-checkpoint': { signed: statement, votes: receipt },
});

/** An admin's word that the evidence against a replica is void, up to and including a view of an epoch. */
export const pardon = struct({
  epoch: count,
  replica: count,
  view: count,
  admin: hex(64),
  signature: hex(128),
});

export type Evidence = TypeOf<typeof evidence>;
export type Pardon = TypeOf<typeof pardon>;

export function pardonText(cluster: string, epoch: number, replica: number, view: number): string {
  return `xpaxos/1 PARDON ${cluster} ${epoch} ${replica} ${view}`;
}
