import { invariant } from '../errors.ts';
import type { Identity, LogRecord } from '../wire/records.ts';
import { baseOf, type Prepared } from '../wire/report.ts';
import type { Certificate, Point, Receipt, Start, Statement } from '../wire/statement.ts';
import { Docket } from './docket.ts';
import { FIRST_VIEW } from './groups.ts';
import { Log } from './log.ts';

/** All that a replica remembers across restarts. Only records change it, so replaying them rebuilds it exactly. */
export class DurableState {
  identity: Identity | undefined;
  view: number = FIRST_VIEW;
  /** The SUSPECTs that prove `view`. */
  suspects: readonly Statement[] = [];
  start: Start | undefined;
  /** The highest certificate of the START's view. */
  certificate: Certificate | undefined;
  /** The entries accepted beyond that certificate. */
  tail: readonly Prepared[] = [];
  receipt: Receipt | undefined;
  recovered = false;
  readonly log = new Log();
  readonly docket = new Docket();

  get startView(): number {
    return this.start?.view ?? 0;
  }

  get receipted(): number {
    return this.receipt?.position ?? 0;
  }

  /** The end of the log. */
  get tip(): Point & { readonly time: number } {
    return this.log.at(this.log.length) ?? { position: 0, head: baseOf(this).head, time: 0 };
  }

  apply(record: LogRecord): void {
    switch (record.type) {
      case 'identity':
        this.identity = record.identity;
        break;
      case 'view':
        this.suspects = record.suspects;
        this.view = record.suspects.at(-1)!.view + 1;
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
    }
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
    this.tail = this.tail.filter(
      ({ entry }) => entry.position > certificate.position && this.log.includes(entry),
    );
  }
}
