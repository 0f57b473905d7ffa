import { XPaxosError } from '../errors.ts';
import type { Crypto } from '../ports.ts';
import { checkpoint } from './checkpoint.ts';
import {
  count,
  decode,
  encode,
  flag,
  hash,
  hex,
  malformed,
  optional,
  struct,
  text,
  union,
  type TypeOf,
} from './codec.ts';
import { decodeEntry, type Entry } from './entry.ts';
import { evidence, pardon } from './evidence.ts';
import { faults, point, suspects } from './messages.ts';
import { tail } from './report.ts';
import { machineId } from './results.ts';
import { certificate, directoryId, receipt, start, statement } from './statement.ts';
import { succession, successions } from './succession.ts';

const identity = struct({
  cluster: hex(32),
  fingerprint: hash,
  replica: text(256),
  machine: machineId,
  directory: directoryId,
  /** It takes the place of a log that was found damaged. */
  replacesLostData: flag,
});

const control = union({
  /** The first record: whose data this is. */
  identity: { identity },
  /** The replica has entered the next epoch, in its first view. */
  epoch: { succession },
  /** The replica has entered the view after the last SUSPECT. */
  view: { suspects },
  /** It adopts this START and its log. */
  start: { start },
  /** The entry just stored extends its tail. */
  accept: { prepare: statement },
  certificate: { certificate },
  receipt: { receipt },
  /** It did not found the cluster, but has caught up and may vote. */
  recovered: {},
  evidence: { evidence },
  pardon: { pardon },
  /** For another protocol on this runtime, which checks `data` itself. XPaxos writes none. */
  note: { data: { write: (data: unknown) => data, read: (data: unknown) => data } },
  /** Restates all but the entries, with a stable checkpoint, so that earlier records can go. */
  base: {
    /** The storage offset from which it relies on earlier entries. */
    needsFrom: count,
    identity,
    successions,
    suspects,
    start: optional(start),
    certificate: optional(certificate),
    tail,
    receipt: optional(receipt),
    recovered: flag,
    ...faults,
    checkpoint,
    floor: struct({ position: count, head: hash, time: count }),
    end: point,
  },
});

export type Identity = TypeOf<typeof identity>;
export type LogRecord = TypeOf<typeof control> | { readonly type: 'entry'; readonly entry: Entry };

export type BaseRecord = Extract<LogRecord, { type: 'base' }>;

// A record starts with its format version, then says which of the two forms follows.
const RECORD_VERSION = 1;
const CONTROL = Uint8Array.of(RECORD_VERSION, 0);
const ENTRY = Uint8Array.of(RECORD_VERSION, 1);

/** In parts, so that an entry is stored as it was received, without a copy. */
export function encodeRecord(record: LogRecord): Uint8Array[] {
  return record.type === 'entry' ? [ENTRY, record.entry.encoded] : [CONTROL, encode(control, record)];
}

export function decodeRecord(encoded: Uint8Array, crypto: Crypto): LogRecord {
  if (encoded.length === 0) malformed('a record');
  if (encoded[0] !== RECORD_VERSION) {
    throw new XPaxosError(
      'UNSUPPORTED_VERSION',
      `The data holds a record of format ${String(encoded[0])}, and this release reads ${RECORD_VERSION}. Upgrade xpaxos.`,
    );
  }
  const body = encoded.subarray(ENTRY.length);
  if (encoded[1] === ENTRY[1]) return { type: 'entry', entry: decodeEntry(body, crypto) };
  return encoded[1] === CONTROL[1] ? decode(control, body, crypto) : malformed('a known form of record');
}
