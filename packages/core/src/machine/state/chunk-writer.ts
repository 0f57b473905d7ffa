import { CHUNK_BYTES } from './held-state.ts';
import { PIECE_LENGTH, Token } from './snapshot-format.ts';

/** The most that is written between two calls to `makeRoom`: a piece of text, and a few tokens and counts. */
const HEADROOM = PIECE_LENGTH * 3 + 32;
const FIRST_BYTES = 4096;
const SHORT_TEXT = 32;

const encoder = new TextEncoder();
const scratch = new Uint8Array(PIECE_LENGTH * 3);

/** Fills one chunk after another. */
export class ChunkWriter {
  length = 0;
  // A small state is checkpointed often, and should not pay for a whole chunk each time.
  private buffer = new Uint8Array(HEADROOM + FIRST_BYTES);
  private numbers = new DataView(this.buffer.buffer);

  get isFull(): boolean {
    return this.length > CHUNK_BYTES - HEADROOM;
  }

  /** Says whether more may be written to this chunk. */
  makeRoom(): boolean {
    if (this.length <= this.buffer.length - HEADROOM) return true;
    if (this.isFull) return false;
    const grown = new Uint8Array(CHUNK_BYTES);
    grown.set(this.buffer);
    this.buffer = grown;
    this.numbers = new DataView(grown.buffer);
    return true;
  }

  take(): Uint8Array {
    const chunk = this.buffer.slice(0, this.length);
    this.length = 0;
    return chunk;
  }

  byte(byte: number): void {
    this.buffer[this.length++] = byte;
  }

  count(count: number): void {
    let rest = count;
    for (; rest > 127; rest >>>= 7) this.byte((rest & 127) | 128);
    this.byte(rest);
  }

  counted(token: number, count: number): void {
    this.byte(token);
    this.count(count);
  }

  bytes(bytes: Uint8Array): void {
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  number(number: number): void {
    if (Number.isNaN(number)) return this.byte(Token.nan);
    if (Object.is(number, number >>> 0)) return this.counted(Token.natural, number);
    this.byte(Token.float64);
    this.numbers.setFloat64(this.length, number, true);
    this.length += 8;
  }

  bigint64(bigint: bigint): void {
    this.byte(Token.bigint64);
    this.numbers.setBigInt64(this.length, bigint, true);
    this.length += 8;
  }

  /** No longer than a piece. */
  text(text: string): void {
    if (text.length <= SHORT_TEXT && this.ascii(text)) return;
    if (text.isWellFormed()) {
      const { written } = encoder.encodeInto(text, scratch);
      this.counted(Token.utf8, written);
      return this.bytes(scratch.subarray(0, written));
    }
    this.counted(Token.utf16, text.length);
    for (let at = 0; at < text.length; at++, this.length += 2) {
      this.numbers.setUint16(this.length, text.charCodeAt(at), true);
    }
  }

  /** For short text, this is several times faster than a call to the encoder. */
  private ascii(text: string): boolean {
    const { buffer, length } = this;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (unit > 127) return false;
      buffer[length + 2 + at] = unit;
    }
    this.counted(Token.utf8, text.length);
    this.length += text.length;
    return true;
  }
}
