import { crc32 } from 'node:zlib';
import { DATA, decodeFrameHeader, decodeRecords, encodeFrame } from '../../../storage-fs/src/format.ts';
import { FILE_HEADER_BYTES, META_BYTES } from '../../../storage-fs/src/format.ts';
import type { Random } from '../../../sim/src/world/random.ts';
import type { Files } from '../targets/data-directory.ts';
import { edgeNumber, mutateBytes } from './bytes.ts';
import { mutateDocuments, partsOf } from './documents.ts';

const MAX_GROWN_BYTES = 256 * 1024;

interface Frame {
  readonly position: number;
  kind: number;
  records: Uint8Array[];
}

/** What a disk or a careless copy does. No checksum is mended. */
export function damage(files: Files, foreign: Files, random: Random): Files {
  const name = random.pick(Object.keys(files));
  const { [name]: bytes = Buffer.of(), ...others } = files;
  if (random.chance(0.06)) return others;
  const donor = random.pick(Object.values(files));
  if (random.chance(0.06)) return { ...files, [name]: foreign[name] ?? donor };
  const used = bytes.findLastIndex((byte) => byte !== 0) + 1;
  if (random.chance(0.25)) {
    const torn = Buffer.from(bytes).fill(0, Math.max(0, used - random.pick([1, 30, 300, 3000])));
    return { ...files, [name]: torn };
  }
  const changed = mutateBytes(random.chance(0.8) ? bytes.subarray(0, used) : bytes, donor, random);
  return { ...files, [name]: random.chance(0.8) ? Buffer.concat([changed], bytes.length) : changed };
}

/** Changes a field or a record and makes the checksums valid again, to reach the parsers behind them. */
export function forge(files: Files, random: Random): Files {
  const names = Object.keys(files);
  const segments = names.filter((name) => name.endsWith('.wal'));
  const isOfFrames = segments.length > 0 && random.chance(0.7);
  const name = random.pick(isOfFrames ? segments : names);
  const bytes = Buffer.from(files[name]!);
  if (bytes.length < FILE_HEADER_BYTES) return files;
  return { ...files, [name]: isOfFrames ? forgeFrames(bytes, random) : forgeHeader(name, bytes, random) };
}

function changeField(bytes: Buffer, at: number, random: Random): void {
  bytes.writeUInt32LE(edgeNumber(random, bytes.readUInt32LE(at)) >>> 0, at);
}

function forgeHeader(name: string, bytes: Buffer, random: Random): Buffer {
  const hasStart = name.endsWith('.meta') && bytes.length >= META_BYTES;
  changeField(bytes, random.pick(hasStart ? [12, 32, 36, 36, 40, 44] : [8, 12, 16, 16, 16, 20]), random);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, 28)), 28);
  if (hasStart) bytes.writeUInt32LE(crc32(bytes.subarray(32, 48), bytes.readUInt32LE(28)), 48);
  const capacity = bytes.readUInt32LE(16);
  const grows = name.endsWith('.wal') && capacity > bytes.length && capacity <= MAX_GROWN_BYTES;
  return grows ? Buffer.concat([bytes], capacity) : bytes;
}

function framesOf(segment: Buffer, salt: Buffer): Frame[] {
  const frames: Frame[] = [];
  for (let position = FILE_HEADER_BYTES; ;) {
    const header = decodeFrameHeader(salt, position, segment.subarray(position));
    const spans =
      header && decodeRecords(salt, position, header, segment.subarray(position, position + header.length));
    if (!spans) return frames;
    const records = spans.map((span) => segment.subarray(span.position, span.position + span.length));
    frames.push({ position, kind: header.kind, records });
    position += header.length;
  }
}

function forgeFrames(segment: Buffer, random: Random): Buffer {
  const salt = segment.subarray(20, 28);
  const frames = framesOf(segment, salt);
  if (frames.length === 0) return segment;
  const frame = random.pick(frames);
  if (random.chance(0.2)) {
    const header = segment.subarray(frame.position);
    changeField(header, random.pick([12, 12, 16]), random);
    header.writeUInt32LE(crc32(header.subarray(0, 24)), 24);
    return segment;
  }
  const donor = random.pick([Buffer.of(), ...frames.flatMap(({ records }) => records)]);
  const at = random.integer(0, Math.max(0, frame.records.length - 1));
  const mutation = { random, donors: partsOf(donor), mend: (line: string) => line };
  const changed = mutateDocuments(frame.records[at] ?? donor, mutation);
  frame.records = frame.records.toSpliced(
    at,
    1,
    ...random.pick([[changed], [changed], [changed], [donor], []]),
  );
  if (random.chance(0.05)) frame.kind = DATA + random.integer(0, 1);
  const parts: Uint8Array[] = [segment.subarray(0, FILE_HEADER_BYTES)];
  let position = FILE_HEADER_BYTES;
  for (const { kind, records } of frames) {
    const encoded = encodeFrame(
      salt,
      position,
      kind,
      records.map((record) => [record]),
    );
    parts.push(Buffer.concat(encoded.parts));
    position += encoded.length;
  }
  return Buffer.concat(parts, segment.length);
}
