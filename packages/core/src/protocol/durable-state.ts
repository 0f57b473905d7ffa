import { invariant } from '../errors.ts';
import type { Checkpoint } from '../wire/checkpoint.ts';
import type { BaseRecord, Identity, LogRecord } from '../wire/records.ts';
import { baseOf, type Prepared } from '../wire/report.ts';
import type { Certificate, Receipt, Start, Statement } from '../wire/statement.ts';
import type { Succession } from '../wire/succession.ts';
import { Docket } from './docket.ts';
import { FIRST_VIEW } from './groups.ts';
import { Log, type Floor } from './log.ts';

/** All that a replica remembers across restarts. Only records change it, so replaying them rebuilds it exactly. */
export class DurableState {
  identity: Identity | undefined;
  /** The proofs that the epochs before this one have ended. */
  successions: readonly Succession[] = [];
  view: number = FIRST_VIEW;
  /** The SUSPECTs that prove `view`. */
  suspects: readonly Statement[] = [];
  start: Start | undefined;
  /** The highest certificate of the START's view. */
  certificate: Certificate | undefined;
  /** The entries accepted beyond that certificate. */
  tail: readonly Prepared[] = [];
  /** The highest, which may be of an earlier epoch. */
  receipt: Receipt | undefined;
  recovered = false;
  /** The latest stable checkpoint whose chunks are stored here. */
  checkpoint: Checkpoint | undefined;
  readonly log = new Log();
  docket = new Docket();

  get epoch(): number {
    return this.successions.length;
  }

  get startView(): number {
    return this.start?.view ?? 0;
  }

  get receipted(): number {
    return this.receipt?.position ?? 0;
  }

  /** The end of the log. */
  get tip(): Floor {
    const { length, floor } = this.log;
    return length === 0 ? { ...floor, head: baseOf(this).head } : (this.log.at(length) ?? floor);
  }

  apply(record: LogRecord): void {
    switch (record.type) {
      case 'identity':
        this.identity = record.identity;
        break;
      case 'epoch':
        this.succeed(record.succession);
        break;
      case 'view':
        this.enter(record.suspects);
        break;
      case 'entry':
        this.log.add(record.entry);
        break;
      case 'start':
        this.adopt(record.start);
        break;
      case 'accept':
        this.accept(record.prepare);
        break;
      case 'certificate':
        this.certify(record.certificate);
        break;
      case 'receipt':
        if (record.receipt.position > this.receipted) this.receipt = record.receipt;
        this.certify(record.receipt);
        break;
      case 'recovered':
        this.recovered = true;
        break;
      case 'evidence':
        this.docket.file(record.evidence);
        break;
      case 'pardon':
        this.docket.grant(record.pardon);
        break;
      case 'base':
        this.rebase(record);
        break;
    }
  }

  /**
   * The record that adopts `checkpoint` and lets go of the log up to `floor`. The START, certificate and tail stay
   * as they are even if the checkpoint is far beyond them, or the next report would show a loss of state.
   */
  restate(checkpoint: Checkpoint, { position, head, time }: Floor): BaseRecord {
    const { identity, suspects, start, certificate, tail, receipt, recovered, docket, log } = this;
    const floor = { position, head, time };
    const end = log.includes(floor) ? this.tip : floor;
    const { evidence, pardons } = docket;
    const kept = {
      identity: identity!,
      successions: this.successions,
      suspects,
      start,
      certificate,
      tail,
      receipt,
      recovered,
      evidence,
      pardons,
    };
    return { type: 'base', needsFrom: 0, ...kept, checkpoint, floor, end };
  }

  private rebase(base: BaseRecord): void {
    const { identity, successions, start, certificate, tail, receipt, recovered, checkpoint } = base;
    Object.assign(this, { identity, successions, start, certificate, tail, receipt, recovered, checkpoint });
    this.enter(base.suspects);
    this.docket = new Docket(successions, base);
    this.log.rebase(base.floor, base.end);
  }

  /** The log stays as it is until a START of the new epoch says where it ends. */
  private succeed(succession: Succession): void {
    this.successions = [...this.successions, succession];
    this.docket = new Docket(this.successions, this.docket);
    this.start = this.certificate = undefined;
    this.tail = [];
    this.enter([]);
  }

  private enter(suspects: readonly Statement[]): void {
    this.suspects = suspects;
    this.view = (suspects.at(-1)?.view ?? FIRST_VIEW - 1) + 1;
  }

  private adopt(start: Start): void {
    this.start = start;
    this.certificate = undefined;
    this.tail = [];
    this.log.endAt(start);
    // A CONFIRM promises to serve its entries. Only a START of the present view outranks every such promise.
    if (start.view >= this.view) this.log.forgetBeside();
  }

  private accept(prepare: Statement): void {
    const entry = this.log.find(prepare)?.cached;
    invariant(entry, 'accepted an entry that was not stored');
    this.log.endAt(entry);
    this.tail = [...this.tail, { prepare, entry }];
  }

  private certify(certificate: Certificate): void {
    if (certificate.view !== this.startView || certificate.position <= baseOf(this).position) return;
    if (!this.log.includes(certificate)) this.log.endAt(certificate);
    this.certificate = certificate;
    const later = this.tail.filter(({ entry }) => entry.position > certificate.position);
    this.tail = later[0]?.entry.parent === certificate.head ? later : [];
  }
}
