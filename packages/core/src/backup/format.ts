// The bytes of a backup, as laid out in docs/backup.md.
import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Crypto, Hash } from '../ports.ts';
import { checkpoint } from '../wire/checkpoint.ts';
import { hash, optional, struct, text, type TypeOf } from '../wire/codec.ts';
import { reply } from '../wire/messages.ts';
import { numbersOf } from '../wire/page.ts';

export const BACKUP_VERSION = 1;
export const FIRST_LINE = utf8ToBytes(`xpaxos backup ${BACKUP_VERSION}\n`);
export const FRAME_HEADER_BYTES = 37;
/** Above the largest window, and so above any frame. */
export const MAX_FRAME_BYTES = 2 ** 28 + 2 ** 20;

export const FrameKind = { chunk: 1, entries: 2, summary: 3 } as const;

export interface FrameHeader {
  readonly kind: number;
  readonly length: number;
  /** Of the payload. */
  readonly hash: Hash;
}

/** The last frame. */
export const summary = struct({
  /** The headers of all frames before it, chained. */
  frames: hash,
  /** The cluster file. */
  cluster: text(MAX_FRAME_BYTES),
  /** To a no-op made when the backup began. It certifies the machine, and all that was acknowledged before. */
  reply: struct(reply),
  checkpoint: optional(checkpoint),
});
export type Summary = TypeOf<typeof summary>;

export const NO_FRAMES: Hash = '0'.repeat(64);

export function chained(crypto: Crypto, before: Hash, header: FrameHeader): Hash {
  return crypto.hash(`xpaxos/1 frame ${before} ${header.kind} ${header.length} ${header.hash}`);
}

export function encodeFrameHeader(header: FrameHeader): Uint8Array {
  const bytes = new Uint8Array(FRAME_HEADER_BYTES);
  bytes[0] = header.kind;
  numbersOf(bytes).setUint32(1, header.length, true);
  bytes.set(hexToBytes(header.hash), 5);
  return bytes;
}

export function decodeFrameHeader(bytes: Uint8Array): FrameHeader {
  return {
    kind: bytes[0]!,
    length: numbersOf(bytes).getUint32(1, true),
    hash: bytesToHex(bytes.subarray(5)),
  };
}
