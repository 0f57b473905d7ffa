import { numbersOf, PAGE_HEADER_BYTES, RECORD_HEADER_BYTES, writePageHeader } from '../wire/page.ts';
import { writeRecordHeader, type Run } from '../wire/page.ts';

/** The page that is being filled. Bytes once written never change, so views of it need no copy. */
export class OpenPage {
  readonly first: number;
  length: number = PAGE_HEADER_BYTES;
  firstTime = 0;
  lastTime = 0;
  private readonly offsets: number[] = [];
  private buffer: Uint8Array;
  private numbers: DataView;

  constructor(first: number, capacity = 0) {
    this.first = first;
    this.buffer = new Uint8Array(Math.max(capacity, PAGE_HEADER_BYTES));
    this.numbers = numbersOf(this.buffer);
    writePageHeader(this.numbers, first);
  }

  get count(): number {
    return this.offsets.length;
  }

  get page(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  append(time: number, parts: readonly Uint8Array[], length: number): void {
    const end = this.length + RECORD_HEADER_BYTES + length;
    if (end > this.buffer.length) this.grow(Math.max(end, 2 * this.buffer.length));
    if (this.count === 0) this.firstTime = time;
    this.lastTime = time;
    this.offsets.push(this.length);
    writeRecordHeader(this.numbers, this.length, time, length);
    this.length += RECORD_HEADER_BYTES;
    for (const part of parts) {
      this.buffer.set(part, this.length);
      this.length += part.length;
    }
  }

  run(from: number, to: number): Run {
    const offsetOf = (index: number): number => this.offsets[index - this.first] ?? this.length;
    return { first: from, body: this.buffer.subarray(offsetOf(from), offsetOf(to + 1)) };
  }

  private grow(capacity: number): void {
    const grown = new Uint8Array(capacity);
    grown.set(this.page);
    this.buffer = grown;
    this.numbers = numbersOf(grown);
  }
}
