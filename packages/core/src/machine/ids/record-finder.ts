// A page's outline has a line for each block of whole records: the first index, the offset and the checksum.
// It is made from the page when that is first needed, and is no part of the replicated state.
import type { Job } from '../../job.ts';
import { Lru } from '../../lru.ts';
import type { Crypto } from '../../ports.ts';
import { numbersOf, PAGE_HEADER_BYTES, RECORD_HEADER_BYTES, recordsOf } from '../../wire/page.ts';
import { recordLengthAt, type StoredRecord } from '../../wire/page.ts';
import type { SealedPage } from '../archive.ts';
import type { Pages } from '../pages.ts';
import { keyOf, readChecked } from './checked-parts.ts';

const BLOCK_BYTES = 4096;
const NUMBERS_PER_LINE = 3;
/** Enough for about 15 million ids with small results. */
const CACHED_OUTLINES_IN_PAGES = 4;

/** Reads one record of a sealed page without reading and hashing all of the page each time. */
export class RecordFinder {
  private readonly pages: Pages;
  private readonly crypto: Crypto;
  private readonly outlines: Lru;

  constructor(pages: Pages, crypto: Crypto) {
    this.pages = pages;
    this.crypto = crypto;
    this.outlines = new Lru(CACHED_OUTLINES_IN_PAGES * pages.pageBytes);
  }

  *find(sealed: SealedPage, index: number): Job<StoredRecord> {
    const { hash } = sealed;
    const outline = new Float64Array((this.outlines.get(hash) ?? (yield* this.outline(sealed))).buffer);
    let at = outline.length - NUMBERS_PER_LINE;
    while (outline[at]! > index) at -= NUMBERS_PER_LINE;
    const [offset, end = sealed.bytes] = [outline[at + 1]!, outline[at + NUMBERS_PER_LINE + 1]];
    const part = { hash, offset, length: end - offset, checksum: outline[at + 2]! };
    // A large record would cost that much for every repeat, while a page stays cached.
    const body =
      part.length > 2 * BLOCK_BYTES
        ? (yield* this.pages.read(hash)).subarray(offset, end)
        : (yield* readChecked(this.pages, this.crypto, [part]))[0]!;
    return recordsOf({ first: outline[at]!, body }, index, index)[0]!;
  }

  private *outline({ hash, first }: SealedPage): Job<Uint8Array> {
    const page = yield* this.pages.read(hash);
    const numbers = numbersOf(page);
    const lines: number[] = [];
    for (let index = first, end = PAGE_HEADER_BYTES; end < page.length;) {
      const start = end;
      lines.push(index, start);
      for (; end < Math.min(start + BLOCK_BYTES, page.length); index++) {
        const length = RECORD_HEADER_BYTES + recordLengthAt(numbers, end);
        // A large record has a block to itself, so that its small neighbours stay cheap.
        if (end > start && length > BLOCK_BYTES) break;
        end += length;
      }
      lines.push(keyOf(this.crypto.hash(page.subarray(start, end))));
    }
    const outline = new Uint8Array(Float64Array.from(lines).buffer);
    this.outlines.set(hash, outline);
    yield 'busy';
    return outline;
  }
}
