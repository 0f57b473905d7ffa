import type { Crypto, Hash } from '../ports.ts';
import { bytes, decode, encode, list, mapped, optional, struct, type Codec, type TypeOf } from './codec.ts';
import { entry } from './entry.ts';
import { MAX_ENTRIES_IN_FLIGHT } from './limits.ts';
import { certificate, directoryId, NONE, start, statement } from './statement.ts';
import type { Claim, Point, Statement } from './statement.ts';

const prepared = struct({ prepare: statement, entry });
export const tail = list(prepared, MAX_ENTRIES_IN_FLIGHT);

const contents = struct({
  directory: directoryId,
  /** The latest START that the sender adopted. */
  start: optional(start),
  /** Its highest certificate of that view. */
  certificate: optional(certificate),
  /** What it accepted beyond that. The entries come in full, or they could miss the 2Δ wait. */
  tail,
});

export type Prepared = TypeOf<typeof prepared>;
export type ReportContents = TypeOf<typeof contents>;

/** The paper's VIEW-CHANGE message. The header alone shows where the sender's log ends. */
export interface Report extends ReportContents {
  readonly header: Statement;
  readonly body: Uint8Array;
  readonly digest: Hash;
}

/** The point that a report's tail hangs on. */
export function baseOf(report: Pick<ReportContents, 'start' | 'certificate'>): Point {
  return report.certificate ?? report.start ?? { position: 0, head: NONE };
}

export function endOf(report: ReportContents): Point {
  return report.tail.at(-1)?.entry ?? baseOf(report);
}

export function makeReport(
  crypto: Crypto,
  view: number,
  reported: ReportContents,
  sign: (claim: Claim) => Statement,
): Report {
  const body = encode(contents, reported);
  const digest = crypto.hash(body);
  const { position, head } = endOf(reported);
  const header = sign({ kind: 'REPORT', view, position, head, digest, startView: reported.start?.view ?? 0 });
  return { ...reported, header, body, digest };
}

export const report: Codec<Report> = mapped(
  struct({ header: statement, body: bytes }),
  ({ header, body }, crypto): Report => ({
    ...decode(contents, body, crypto),
    header,
    body,
    digest: crypto.hash(body),
  }),
  (value) => value,
);
