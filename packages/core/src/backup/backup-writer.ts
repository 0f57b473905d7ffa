import type { Crypto, Hash } from '../ports.ts';
import { encode } from '../wire/codec.ts';
import type { Entry } from '../wire/entry.ts';
import { entryList } from '../wire/messages.ts';
import { chained, encodeFrameHeader, FIRST_LINE, FrameKind, NO_FRAMES } from './format.ts';
import { summary, type Summary } from './format.ts';

/** Adds the parts to the end of a file. One call at a time. */
export type Append = (parts: Uint8Array[]) => Promise<void>;

/** Frames what a backup has fetched and checked. */
export class BackupWriter {
  private readonly append: Append;
  private readonly crypto: Crypto;
  private readonly chunks = new Set<Hash>();
  private frames = NO_FRAMES;
  private writing: Promise<void> | undefined;

  constructor(append: Append, crypto: Crypto) {
    this.append = append;
    this.crypto = crypto;
  }

  has(hash: Hash): boolean {
    return this.chunks.has(hash);
  }

  async addChunk(hash: Hash, chunk: Uint8Array): Promise<void> {
    if (this.has(hash)) return;
    this.chunks.add(hash);
    await this.add(FrameKind.chunk, chunk, hash);
  }

  /** In falling order, within a call and from call to call: only so can each be checked as it arrives. */
  addEntries(entries: readonly Entry[]): Promise<void> {
    return this.add(FrameKind.entries, encode(entryList, entries));
  }

  end(fields: Omit<Summary, 'frames'>): Promise<void> {
    return this.add(FrameKind.summary, encode(summary, { ...fields, frames: this.frames }));
  }

  private add(kind: number, payload: Uint8Array, hash: Hash = this.crypto.hash(payload)): Promise<void> {
    const header = { kind, length: payload.length, hash };
    this.frames = chained(this.crypto, this.frames, header);
    const before = this.writing ?? this.append([FIRST_LINE]);
    return (this.writing = before.then(() => this.append([encodeFrameHeader(header), payload])));
  }
}
