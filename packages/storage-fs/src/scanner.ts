import type { FileHandle } from 'node:fs/promises';
import { isBlank, readAt, ZEROS } from './disk.ts';
import { decodeFrameHeader, decodeRecords, FRAME_HEADER_BYTES } from './format.ts';
import type { FrameHeader, Span } from './format.ts';
import type { Segment } from './segment.ts';

const READ_AHEAD_BYTES = 1024 * 1024;

export interface Frame {
  readonly kind: number;
  readonly position: number;
  readonly bytes: Buffer;
  readonly spans: readonly Span[];
}

/** Reads one segment forwards, holding one frame or one read-ahead at a time. */
export class Scanner {
  readonly segment: Segment;
  readonly #file: FileHandle;
  #window: Buffer = Buffer.alloc(0);
  #windowStart = 0;

  constructor(file: FileHandle, segment: Segment) {
    this.#file = file;
    this.segment = segment;
  }

  async headerAt(position: number): Promise<FrameHeader | undefined> {
    return decodeFrameHeader(this.segment.salt, position, await this.#bytes(position, FRAME_HEADER_BYTES));
  }

  /** Undefined unless a whole, intact frame starts there. */
  async frameAt(position: number): Promise<Frame | undefined> {
    const header = await this.headerAt(position);
    if (header === undefined) return undefined;
    const bytes = await this.#bytes(position, header.length);
    const spans = decodeRecords(this.segment.salt, position, header, bytes);
    return spans && { kind: header.kind, position, bytes, spans };
  }

  /** The stretches from `start` on that are not all zeros. */
  async written(start: number): Promise<Span[]> {
    const stretches: Span[] = [];
    for (let position = start; position < this.segment.capacity; position += ZEROS.length) {
      const bytes = await this.#bytes(position, ZEROS.length);
      if (!isBlank(bytes)) stretches.push({ position, length: bytes.length });
    }
    return stretches;
  }

  /** Whether a valid frame header starts anywhere in the stretch. */
  async hasHeaderIn({ position, length }: Span): Promise<boolean> {
    const { salt } = this.segment;
    const bytes = await this.#bytes(position, length + FRAME_HEADER_BYTES - 1);
    for (let at = bytes.indexOf(salt); at >= 0; at = bytes.indexOf(salt, at + 1)) {
      if (decodeFrameHeader(salt, position + at, bytes.subarray(at))) return true;
    }
    return false;
  }

  async #bytes(position: number, length: number): Promise<Buffer> {
    const { capacity } = this.segment;
    const end = Math.min(position + length, capacity);
    if (position < this.#windowStart || end > this.#windowStart + this.#window.length) {
      const wanted = Math.min(Math.max(length, READ_AHEAD_BYTES), capacity - position);
      this.#window = await readAt(this.#file, this.segment.path, position, wanted);
      this.#windowStart = position;
    }
    return this.#window.subarray(position - this.#windowStart, end - this.#windowStart);
  }
}
