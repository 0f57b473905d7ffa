import { XPaxosError } from '../../errors.ts';
import { Token } from './snapshot-format.ts';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function corrupt(problem: string): XPaxosError {
  return new XPaxosError(
    'DATA_CORRUPT',
    `A snapshot is not one of plain state: ${problem}. Run the same machine that wrote it.`,
  );
}

/** Reads what a ChunkWriter put into one chunk. */
export class ChunkReader {
  at = 0;
  private readonly chunk: Uint8Array;
  private readonly numbers: DataView;

  constructor(chunk: Uint8Array) {
    // A subclass may be slower to cut.
    this.chunk = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
    this.numbers = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
  }

  get isEmpty(): boolean {
    return this.at === this.chunk.length;
  }

  byte(): number {
    return this.chunk[this.skip(1)]!;
  }

  count(): number {
    let count = 0;
    for (let shift = 0; shift < 32; shift += 7) {
      const byte = this.byte();
      count |= (byte & 127) << shift;
      if (byte < 128) return count >>> 0;
    }
    throw corrupt('a count is too long');
  }

  /** A view of the chunk. */
  bytes(length: number): Uint8Array {
    return this.chunk.subarray(this.skip(length), this.at);
  }

  float64(): number {
    return this.numbers.getFloat64(this.skip(8), true);
  }

  bigint64(): bigint {
    return this.numbers.getBigInt64(this.skip(8), true);
  }

  text(token: number): string {
    if (token === Token.utf8) return decoder.decode(this.bytes(this.count()));
    if (token !== Token.utf16) throw corrupt(`token ${token} is out of place`);
    const units: number[] = [];
    for (let left = this.count(); left > 0; left--) units.push(this.numbers.getUint16(this.skip(2), true));
    return String.fromCharCode(...units);
  }

  private skip(length: number): number {
    const { at } = this;
    if (at + length > this.chunk.length) throw corrupt('a chunk ends within an item');
    this.at += length;
    return at;
  }
}
