// A page is its version, the index of its first record, and its body: records end to end, each a time, a length
// and that many bytes. Numbers are little-endian; indexes and times are 64-bit floats.
import { XPaxosError } from '../errors.ts';

const PAGE_VERSION = 1;
export const PAGE_HEADER_BYTES = 9;
export const RECORD_HEADER_BYTES = 12;

export interface StoredRecord {
  readonly index: number;
  readonly time: number;
  readonly bytes: Uint8Array;
}

/** Consecutive records. */
export interface Run {
  readonly first: number;
  readonly body: Uint8Array;
}

export function numbersOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function writePageHeader(page: DataView, first: number): void {
  page.setUint8(0, PAGE_VERSION);
  page.setFloat64(1, first, true);
}

export function writeRecordHeader(page: DataView, offset: number, time: number, length: number): void {
  page.setFloat64(offset, time, true);
  page.setUint32(offset + 8, length, true);
}

export function recordLengthAt(page: DataView, offset: number): number {
  return page.getUint32(offset + 8, true);
}

/** For a page that was checked against its certified hash. */
export function runOf(page: Uint8Array): Run {
  if (page[0] !== PAGE_VERSION) {
    throw new XPaxosError(
      'UNSUPPORTED_VERSION',
      `A page of history has format ${String(page[0])}, and this release reads ${PAGE_VERSION}. Upgrade xpaxos.`,
    );
  }
  return { first: numbersOf(page).getFloat64(1, true), body: page.subarray(PAGE_HEADER_BYTES) };
}

/** Those with an index from `from` to `to`. Their bytes are views of the body. */
export function recordsOf({ first, body }: Run, from: number = first, to = Infinity): StoredRecord[] {
  const numbers = numbersOf(body);
  const records: StoredRecord[] = [];
  for (let index = first, offset = 0; offset < body.length && index <= to; index++) {
    const start = offset + RECORD_HEADER_BYTES;
    const end = start + recordLengthAt(numbers, offset);
    if (index >= from) {
      records.push({ index, time: numbers.getFloat64(offset, true), bytes: body.subarray(start, end) });
    }
    offset = end;
  }
  return records;
}
