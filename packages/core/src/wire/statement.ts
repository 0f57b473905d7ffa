import { MAX_REPLICAS } from '../config/cluster.ts';
import type { Crypto, Hash, Signature } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { hex, list, malformed, mapped, struct, text, type Codec } from './codec.ts';

export type StatementKind =
  'PREPARE' | 'COMMIT' | 'STORED' | 'RESULT' | 'READ' | 'SUSPECT' | 'REPORT' | 'CONFIRM' | 'CHECKPOINT';

/** A place in a log. The head covers every entry up to it. */
export interface Point {
  readonly position: number;
  readonly head: Hash;
}

/** Stands for a hash that a kind of statement does not have. */
export const NONE = '-';

export interface Claim extends Point {
  readonly kind: StatementKind;
  readonly view: number;
  /** RESULT: the running hash of results. READ: of the answers. REPORT: of its body. CHECKPOINT: of its manifest. */
  readonly digest: Hash;
  /** REPORT: the view of the START that its signer last adopted, or 0. */
  readonly startView: number;
}

export interface Statement extends Claim {
  readonly cluster: string;
  readonly epoch: number;
  readonly signer: ReplicaIndex;
  readonly signature: Signature;
  /** The statement as it travels: the signed text, a space, and the signature. */
  readonly line: string;
}

/** A PREPARE, COMMIT or RESULT on one point from every member of a view's group. */
export interface Certificate extends Point {
  readonly view: number;
  readonly statements: readonly Statement[];
}

/** A certificate of equal RESULTs: the entry is final, and `digest` covers what it returned. */
export interface Receipt extends Certificate {
  readonly digest: Hash;
}

/** Every member's CONFIRM on the log that a view begins with. */
export interface Start extends Certificate {
  /** In the first epoch, the ids of the directories that founded the cluster. Each CONFIRM's digest covers them. */
  readonly founders: readonly string[];
}

const NUMBER = '(0|[1-9]\\d{0,14})';
const HASH = '([0-9a-f]{64}|-)';
const LINE = new RegExp(
  `^xpaxos/1 (PREPARE|COMMIT|STORED|RESULT|READ|SUSPECT|REPORT|CONFIRM|CHECKPOINT) ([0-9a-f]{32}) ${NUMBER} ${NUMBER} ` +
    `([1-9]\\d{0,14}) ${NUMBER} ${HASH} ${HASH} ${NUMBER} ([0-9a-f]{128})$`,
);

export function statementText(cluster: string, epoch: number, signer: ReplicaIndex, claim: Claim): string {
  const { kind, view, position, head, digest, startView } = claim;
  return `xpaxos/1 ${kind} ${cluster} ${epoch} ${signer} ${view} ${position} ${head} ${digest} ${startView}`;
}

function parseStatement(line: string): Statement {
  const match = LINE.exec(line) ?? malformed('a statement');
  return {
    kind: match[1] as StatementKind,
    cluster: match[2]!,
    epoch: Number(match[3]),
    signer: Number(match[4]),
    view: Number(match[5]),
    position: Number(match[6]),
    head: match[7]!,
    digest: match[8]!,
    startView: Number(match[9]),
    signature: match[10]!,
    line,
  };
}

export function samePoint(a: Point, b: Point): boolean {
  return a.position === b.position && a.head === b.head;
}

export function epochOf({ statements }: Certificate): number {
  return statements[0]!.epoch;
}

/** PREPARE, COMMIT and RESULT all say "this entry is on my disk, in this view". */
export function isVote({ kind }: Statement): boolean {
  return kind === 'PREPARE' || kind === 'COMMIT' || kind === 'RESULT';
}

/** The head of the empty log. It tells apart two foundings from one cluster file. */
export function foundingHead(crypto: Crypto, founders: readonly string[]): Hash {
  return crypto.hash(`xpaxos/1 founders ${founders.join(' ')}`);
}

export function toCertificate(statements: readonly Statement[]): Receipt {
  const { view, position, head, digest } = statements[0] ?? malformed('a signature');
  return { view, position, head, digest, statements };
}

export const directoryId = hex(32);
export const statement: Codec<Statement> = mapped(text(512), parseStatement, ({ line }) => line);
const signatures = list(statement, MAX_REPLICAS);
export const receipt: Codec<Receipt> = mapped(signatures, toCertificate, ({ statements }) => statements);
export const certificate: Codec<Certificate> = receipt;
export const start: Codec<Start> = mapped(
  struct({ statements: signatures, founders: list(directoryId, MAX_REPLICAS) }),
  ({ statements, founders }): Start => ({ ...toCertificate(statements), founders }),
  (value) => value,
);
