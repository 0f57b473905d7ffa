import type { Members } from '../config/cluster.ts';
import { nextMembers } from '../config/next-members.ts';
import type { Roster } from '../config/roster.ts';
import type { Crypto, Signer } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { bundleText, type Bundle } from './bundle.ts';
import type { Checkpoint } from './checkpoint.ts';
import { parentOf, totalWeight, type Entry } from './entry.ts';
import { pardonText, type Pardon } from './evidence.ts';
import { ENTRY_WEIGHT, MAX_OPERATIONS_PER_BUNDLE } from './limits.ts';
import type { ReadRequest } from './read.ts';
import { baseOf, endOf, type Prepared, type Report } from './report.ts';
import { epochOf, foundingHead, isVote, samePoint, statementText } from './statement.ts';
import type { Certificate, Claim, Receipt, Start, Statement } from './statement.ts';
import type { Succession } from './succession.ts';

declare const verified: unique symbol;

/** Its signatures were checked. That shows who spoke, not that it was true. */
export type Verified<T> = T & { readonly [verified]: true };

const REMEMBERED_STATEMENTS = 256;

/** Every check of a signature on a statement or a bundle, by the keys of one epoch. */
export class Verifier {
  readonly roster: Roster;
  readonly crypto: Crypto;
  // Certificates and proofs repeat statements that were just seen alone.
  private recent = new Set<string>();
  private older = new Set<string>();

  constructor(roster: Roster, crypto: Crypto) {
    this.roster = roster;
    this.crypto = crypto;
  }

  /** For this epoch or an earlier one. */
  at(epoch: number): Verifier | undefined {
    const roster = this.roster.at(epoch);
    return roster === this.roster ? this : roster && new Verifier(roster, this.crypto);
  }

  /** For the latest epoch that `chain` proves, which may be this one. */
  follow(chain: readonly Succession[]): Verifier {
    const { crypto } = this;
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- the walk begins here
    let last: Verifier = this;
    for (const succession of chain) {
      if (succession.change.epoch < last.roster.epoch) continue;
      if (!last.isEndedBy(succession)) break;
      const members = nextMembers(last.roster.cluster, succession.change, crypto) as Members;
      last = new Verifier(last.roster.next(succession, members, crypto), crypto);
    }
    return last;
  }

  sign(signer: Signer, index: ReplicaIndex, claim: Claim): Verified<Statement> {
    const { epoch } = this.roster;
    const cluster = this.roster.cluster.id;
    const text = statementText(cluster, epoch, index, claim);
    const signature = signer.sign(text);
    const line = `${text} ${signature}`;
    this.remember(line);
    const { kind, view, position, head, digest, startView } = claim;
    const signed = {
      kind,
      cluster,
      epoch,
      signer: index,
      view,
      position,
      head,
      digest,
      startView,
      signature,
      line,
    };
    return signed as Verified<Statement>;
  }

  statement(statement: Statement): statement is Verified<Statement> {
    const { line, signature } = statement;
    if (this.recent.has(line) || this.older.has(line)) return true;
    const { cluster, epoch, n } = this.roster;
    if (statement.signer >= n || statement.cluster !== cluster.id || statement.epoch !== epoch) return false;
    const key = this.roster.keyOf(statement.signer);
    if (!this.crypto.verify(key, line.slice(0, -signature.length - 1), signature)) return false;
    this.remember(line);
    return true;
  }

  certificate(certificate: Certificate): certificate is Verified<Certificate> {
    return this.isUnanimous(certificate, isVote);
  }

  receipt(receipt: Receipt): receipt is Verified<Receipt> {
    return this.isUnanimous(receipt, ({ kind, digest }) => kind === 'RESULT' && digest === receipt.digest);
  }

  /** Every member of one view gave the same answers to a batch of reads. */
  readReceipt(receipt: Receipt): boolean {
    return this.isUnanimous(receipt, ({ kind, digest }) => kind === 'READ' && digest === receipt.digest);
  }

  start(start: Start): start is Verified<Start> {
    if (start.founders.length !== (this.roster.epoch === 0 ? this.roster.n : 0)) return false;
    const founding = foundingHead(this.crypto, start.founders);
    return this.isUnanimous(start, ({ kind, digest }) => kind === 'CONFIRM' && digest === founding);
  }

  /** Depends on nothing but the epoch, so that primary and followers cannot disagree. */
  bundle(bundle: Bundle): bundle is Verified<Bundle> {
    const text = bundleText(this.roster.cluster.id, bundle.digest);
    const isSigned =
      this.isAdmissible(bundle) && this.crypto.verify(bundle.contents.key, text, bundle.signature);
    return isSigned && this.isAllowed(bundle);
  }

  /** Whether it names a known key and keeps to the limits. */
  isAdmissible({ contents, weight, operations }: Bundle | ReadRequest): boolean {
    const { cluster } = this.roster;
    return (
      this.roster.callerOf(contents.key) !== undefined &&
      weight + ENTRY_WEIGHT <= cluster.windowBytes &&
      contents.count <= MAX_OPERATIONS_PER_BUNDLE &&
      operations.length <= cluster.maxOperationBytes
    );
  }

  bundlesOf({ bundles }: Entry): boolean {
    return bundles.every((bundle) => (!bundle.change || bundles.length === 1) && this.bundle(bundle));
  }

  prepared({ prepare, entry }: Prepared, view: number): boolean {
    return (
      prepare.kind === 'PREPARE' &&
      prepare.view === view &&
      prepare.signer === this.roster.group(view).primary &&
      samePoint(prepare, entry) &&
      this.statement(prepare)
    );
  }

  /** The bundles and stamps in its tail are judged later, when a log is selected. */
  report(report: Report): report is Verified<Report> {
    const { header, start, certificate, tail } = report;
    if (header.kind !== 'REPORT' || header.digest !== report.digest) return false;
    if (!samePoint(header, endOf(report)) || !this.statement(header)) return false;
    if (header.startView !== (start?.view ?? 0)) return false;
    if (start === undefined) return certificate === undefined && tail.length === 0;
    if (start.view >= header.view || !this.start(start)) return false;
    if (certificate !== undefined) {
      if (certificate.view !== start.view || certificate.position <= start.position) return false;
      if (!this.certificate(certificate)) return false;
    }
    if (tail.length > 0 && !this.roster.isMember(header.signer, start.view)) return false;
    if (totalWeight(tail.map(({ entry }) => entry)) > this.roster.cluster.windowBytes) return false;
    return tail.every(
      (item, index) =>
        samePoint(parentOf(item.entry), tail[index - 1]?.entry ?? baseOf(report)) &&
        this.prepared(item, start.view),
    );
  }

  /** Any t+1 replicas will do, in whatever views: a checkpoint follows from the final log alone. */
  checkpointVotes(votes: Receipt): boolean {
    const { statements, digest } = votes;
    return (
      new Set(statements.map(({ signer }) => signer)).size > this.roster.t &&
      statements.every(
        (one) => one.kind === 'CHECKPOINT' && samePoint(one, votes) && one.digest === digest,
      ) &&
      statements.every((one) => this.statement(one))
    );
  }

  checkpoint(checkpoint: Checkpoint): checkpoint is Verified<Checkpoint> {
    const { manifest, votes } = checkpoint;
    // The voters of a past epoch have no say about what came after it.
    const epoch = epochOf(votes);
    if (manifest.position >= (this.roster.at(epoch + 1)?.base!.position ?? Infinity)) return false;
    const isSigned = this.at(epoch)?.checkpointVotes(votes) ?? false;
    return samePoint(manifest, votes) && manifest.digest === votes.digest && isSigned;
  }

  /** For checked votes. Those of an earlier epoch may be too few for this one, or by keys that were since thrown out. */
  areEnoughSeated(statements: readonly Statement[]): boolean {
    const { roster } = this;
    const keys = new Set(statements.map(({ epoch, signer }) => roster.at(epoch)!.keyOf(signer)));
    return [...keys].filter((key) => roster.indexOf(key) !== undefined).length > roster.t;
  }

  pardon(pardon: Pardon): pardon is Verified<Pardon> {
    const { epoch, replica, view, admin, signature } = pardon;
    const roster = this.roster.at(epoch);
    return (
      roster?.callerOf(admin)?.role === 'admin' &&
      replica < roster.peers.length &&
      this.crypto.verify(admin, pardonText(roster.cluster.id, epoch, replica, view), signature)
    );
  }

  private isAllowed({ change, contents }: Bundle): boolean {
    if (!change) return true;
    const { cluster, epoch } = this.roster;
    if (change.epoch !== epoch || this.roster.callerOf(contents.key)?.role !== 'admin') return false;
    return typeof nextMembers(cluster, change, this.crypto) !== 'string';
  }

  private isEndedBy({ entry, receipt, founding }: Succession): boolean {
    const isFounded = founding
      ? this.roster.epoch === 0 && founding.view >= receipt.view && this.start(founding)
      : this.roster.epoch > 0;
    return samePoint(entry, receipt) && this.receipt(receipt) && this.bundlesOf(entry) && isFounded;
  }

  /** One statement from each member and nothing else: signers are counted, never signatures. */
  private isUnanimous(certificate: Certificate, fits: (statement: Statement) => boolean): boolean {
    const { view, statements } = certificate;
    const { members } = this.roster.group(view);
    return (
      statements.length === members.length &&
      members.every((member) => statements.some(({ signer }) => signer === member)) &&
      statements.every((one) => one.view === view && samePoint(one, certificate) && fits(one)) &&
      statements.every((one) => this.statement(one))
    );
  }

  private remember(line: string): void {
    if (this.recent.size >= REMEMBERED_STATEMENTS) [this.older, this.recent] = [this.recent, new Set()];
    this.recent.add(line);
  }
}
