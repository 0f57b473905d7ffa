// The bytes on disk, as laid out in docs/storage.md. Nothing here does I/O.
import { crc32 } from 'node:zlib';
import { XPaxosError } from '@xpaxos/core';
import { corrupt } from './failures.ts';

const FORMAT_VERSION = 1;
export const META_MAGIC = 'XPAXMETA';
export const SEGMENT_MAGIC = 'XPAXWLOG';
export const LOCK_MAGIC = 'XPAXLOCK';
export const CHUNK_MAGIC = 'XPAXCHNK';
export const SALT_BYTES = 8;
export const FILE_HEADER_BYTES = 32;
export const META_BYTES = FILE_HEADER_BYTES + 20;
export const FRAME_HEADER_BYTES = 28;
export const RECORD_HEADER_BYTES = 8;
export const SEAL_BYTES = FRAME_HEADER_BYTES + RECORD_HEADER_BYTES + SALT_BYTES;
export const MAX_FRAME_BYTES = 1024 * 1024 * 1024;
export const MIN_SEGMENT_BYTES = 4096;
export const MAX_SEGMENT_BYTES = FILE_HEADER_BYTES + MAX_FRAME_BYTES + SEAL_BYTES;

/** A frame of the caller's records. */
export const DATA = 1;
/** The last frame of a segment. Its one record is the salt of the next segment. */
export const SEAL = 2;

export type Records = readonly (readonly Uint8Array[])[];

/** A segment's header describes that segment; the meta file's describes the first segment. */
export interface FileHeader {
  readonly index: number;
  /** The size of the file, fixed when it is made. */
  readonly capacity: number;
  readonly salt: Buffer;
}

/** Where the log begins, and how far it is known to go. */
export interface Meta extends FileHeader {
  /** The offset at which the first segment starts. */
  readonly base: number;
  /** The offset up to which frames were durable when this was written. */
  readonly reached: number;
}

export interface FrameHeader {
  readonly kind: number;
  /** Of the whole frame. */
  readonly length: number;
  readonly recordsChecksum: number;
}

/** A record's bytes, without its header, as a position in its segment and a length. */
export interface Span {
  readonly position: number;
  readonly length: number;
}

export interface EncodedFrame {
  readonly parts: Uint8Array[];
  readonly spans: Span[];
  readonly length: number;
}

export function encodeFileHeader(magic: string, { index, capacity, salt }: FileHeader): Buffer {
  const bytes = Buffer.alloc(FILE_HEADER_BYTES);
  bytes.write(magic, 'latin1');
  bytes.writeUInt32LE(FORMAT_VERSION, 8);
  bytes.writeUInt32LE(index, 12);
  bytes.writeUInt32LE(capacity, 16);
  salt.copy(bytes, 20);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, 28)), 28);
  return bytes;
}

/** Unchecked. */
export function capacityIn(header: Buffer): number {
  return header.readUInt32LE(16);
}

/** Every version keeps the magic, version and checksum in place, so a flipped bit never passes for a version. */
export function decodeFileHeader(magic: string, bytes: Buffer, path: string): FileHeader {
  if (bytes.length < FILE_HEADER_BYTES) throw corrupt(path, bytes.length, 'the file ends inside its header');
  if (bytes.toString('latin1', 0, 8) !== magic || bytes.readUInt32LE(28) !== crc32(bytes.subarray(0, 28))) {
    throw corrupt(path, 0, 'its header is not valid');
  }
  const version = bytes.readUInt32LE(8);
  if (version !== FORMAT_VERSION) {
    throw new XPaxosError(
      'UNSUPPORTED_VERSION',
      `${path} has format version ${version}, and this release reads version ${FORMAT_VERSION}. ` +
        'Upgrade xpaxos to the release that wrote it.',
    );
  }
  return {
    index: bytes.readUInt32LE(12),
    capacity: capacityIn(bytes),
    salt: Buffer.from(bytes.subarray(20, 28)),
  };
}

/** A log that still has segment 1 needs only the header. */
export function encodeMeta(meta: Meta): Buffer {
  const header = encodeFileHeader(META_MAGIC, meta);
  if (meta.index === 1) return header;
  const bytes = Buffer.concat([header], META_BYTES);
  bytes.writeBigUInt64LE(BigInt(meta.base), 32);
  bytes.writeBigUInt64LE(BigInt(meta.reached), 40);
  bytes.writeUInt32LE(metaChecksum(bytes), 48);
  return bytes;
}

export function decodeMeta(bytes: Buffer, path: string): Meta {
  const header = decodeFileHeader(META_MAGIC, bytes, path);
  if (header.index === 1) return { ...header, base: 0, reached: 0 };
  if (bytes.length < META_BYTES) throw corrupt(path, bytes.length, 'it was cut short');
  if (bytes.readUInt32LE(48) !== metaChecksum(bytes)) {
    throw corrupt(path, FILE_HEADER_BYTES, 'the start of the log is not valid');
  }
  return { ...header, base: Number(bytes.readBigUInt64LE(32)), reached: Number(bytes.readBigUInt64LE(40)) };
}

function metaChecksum(bytes: Buffer): number {
  return crc32(bytes.subarray(FILE_HEADER_BYTES, 48), bytes.readUInt32LE(28));
}

export function frameLength(records: Records): number {
  let length = FRAME_HEADER_BYTES;
  for (const record of records) {
    length += RECORD_HEADER_BYTES;
    for (const part of record) length += part.length;
  }
  return length;
}

/** Seeded with the record's place, so that a valid record fails anywhere else. */
function recordChecksum(salt: Buffer, position: number, record: readonly Uint8Array[]): number {
  let checksum = (salt.readUInt32LE(0) ^ position) >>> 0;
  // crc32 forgets its seed when it is given an array with no memory behind it.
  for (const part of record) if (part.length > 0) checksum = crc32(part, checksum);
  return checksum;
}

/** The frame's parts are the caller's own arrays, with headers between them. */
export function encodeFrame(salt: Buffer, position: number, kind: number, records: Records): EncodedFrame {
  const headers = Buffer.allocUnsafe(FRAME_HEADER_BYTES + RECORD_HEADER_BYTES * records.length);
  const parts: Uint8Array[] = [headers.subarray(0, FRAME_HEADER_BYTES)];
  const spans: Span[] = [];
  let end = position + FRAME_HEADER_BYTES;
  let recordsChecksum = 0;
  for (const record of records) {
    const at = FRAME_HEADER_BYTES + RECORD_HEADER_BYTES * spans.length;
    const header = headers.subarray(at, at + RECORD_HEADER_BYTES);
    const start = end + RECORD_HEADER_BYTES;
    parts.push(header);
    end = start;
    for (const part of record) {
      if (part.length > 0) parts.push(part);
      end += part.length;
    }
    header.writeUInt32LE(end - start, 0);
    header.writeUInt32LE(recordChecksum(salt, start, record), 4);
    recordsChecksum = crc32(header, recordsChecksum);
    spans.push({ position: start, length: end - start });
  }
  salt.copy(headers);
  headers.writeUInt32LE(position, 8);
  headers.writeUInt32LE(end - position, 12);
  headers.writeUInt32LE(kind, 16);
  headers.writeUInt32LE(recordsChecksum, 20);
  headers.writeUInt32LE(crc32(headers.subarray(0, 24)), 24);
  return { parts, spans, length: end - position };
}

/** Undefined unless `bytes` begin with a header that was written for this very place. */
export function decodeFrameHeader(salt: Buffer, position: number, bytes: Buffer): FrameHeader | undefined {
  const valid =
    bytes.length >= FRAME_HEADER_BYTES &&
    salt.compare(bytes, 0, SALT_BYTES) === 0 &&
    bytes.readUInt32LE(8) === position &&
    bytes.readUInt32LE(12) >= FRAME_HEADER_BYTES &&
    bytes.readUInt32LE(24) === crc32(bytes.subarray(0, 24));
  if (!valid) return undefined;
  return {
    length: bytes.readUInt32LE(12),
    kind: bytes.readUInt32LE(16),
    recordsChecksum: bytes.readUInt32LE(20),
  };
}

/** `stored` is the record's header followed by its bytes. */
export function isRecordIntact(salt: Buffer, { position, length }: Span, stored: Buffer): boolean {
  return (
    stored.length === RECORD_HEADER_BYTES + length &&
    stored.readUInt32LE(0) === length &&
    stored.readUInt32LE(4) === recordChecksum(salt, position, [stored.subarray(RECORD_HEADER_BYTES)])
  );
}

/** Undefined unless every record of `frame` is intact. */
export function decodeRecords(
  salt: Buffer,
  position: number,
  header: FrameHeader,
  frame: Buffer,
): Span[] | undefined {
  const spans: Span[] = [];
  let checksum = 0;
  let at = FRAME_HEADER_BYTES;
  while (at + RECORD_HEADER_BYTES <= frame.length) {
    const start = at + RECORD_HEADER_BYTES;
    const span = { position: position + start, length: frame.readUInt32LE(at) };
    if (!isRecordIntact(salt, span, frame.subarray(at, start + span.length))) return undefined;
    checksum = crc32(frame.subarray(at, start), checksum);
    spans.push(span);
    at = start + span.length;
  }
  return at === header.length && checksum === header.recordsChecksum ? spans : undefined;
}
