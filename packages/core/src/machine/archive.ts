import type { Retention } from '../config/cluster.ts';
import type { Crypto, Hash } from '../ports.ts';
import { bytes, count, decode, encode, hash, inLists, list, struct, union } from '../wire/codec.ts';
import type { TypeOf } from '../wire/codec.ts';
import { RECORD_HEADER_BYTES, recordsOf, runOf, type Run, type StoredRecord } from '../wire/page.ts';
import { OpenPage } from './open-page.ts';
import { PageNeeded, type Pages } from './pages.ts';

/** Records expire a page at a time, so a page holds at most this share of what is retained. */
const RETAINED_PAGES = 8;
const PAGES_PER_CHUNK = 4096;

const sealedPage = struct({ hash, first: count, bytes: count, lastTime: count });
export type SealedPage = TypeOf<typeof sealedPage>;

const section = union({
  sealed: { pages: list(sealedPage, PAGES_PER_CHUNK) },
  end: { first: count, droppedTime: count, open: bytes },
});

/** How many items at the front pass a test that the later ones fail. */
function countLeading<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Numbered records with rising times, in pages on disk. Memory holds the last page and a line for each other. */
export class Archive {
  /** The lowest index that is still held. */
  first = 1;
  /** Of the pages let go since the last `freeze`. Their space comes back only with a checkpoint. */
  freedBytes = 0;
  private readonly pages: Pages;
  private readonly retainedBytes: number;
  private readonly retainedMs: number;
  private readonly pageBytes: number;
  private readonly sealed: SealedPage[] = [];
  private sealedBytes = 0;
  /** Of the last record that no page holds any more. */
  private droppedTime = 0;
  private open = new OpenPage(1);

  constructor(pages: Pages, { bytes = Infinity, ms = Infinity }: Retention) {
    this.pages = pages;
    this.retainedBytes = bytes;
    this.retainedMs = ms;
    this.pageBytes = Math.min(pages.pageBytes, Math.floor(bytes / RETAINED_PAGES));
  }

  get last(): number {
    return this.open.first + this.open.count - 1;
  }

  get hashes(): Hash[] {
    return this.sealed.map((page) => page.hash);
  }

  /** Gives the new record's index. */
  append(time: number, ...parts: Uint8Array[]): number {
    let length = 0;
    for (const part of parts) length += part.length;
    const { open } = this;
    const isFull = open.length + RECORD_HEADER_BYTES + length > this.pageBytes;
    if (open.count > 0 && (isFull || time - open.firstTime > this.retainedMs / RETAINED_PAGES))
      this.seal(isFull);
    this.open.append(time, parts, length);
    // Checkpoints and reads carry the open page, so it must stay small.
    if (this.open.length > this.pageBytes) this.seal(false);
    return this.last;
  }

  /** For an index that is held. Throws PageNeeded. */
  record(index: number): StoredRecord {
    const [sealed] = this.sealedFrom(index, 1);
    const page = sealed && this.pages.peek(sealed.hash);
    if (sealed && !page) throw new PageNeeded(sealed.hash);
    return recordsOf(page ? runOf(page) : this.open.run(index, index), index, index)[0]!;
  }

  /** For `first - 1` or a later index. Throws PageNeeded. */
  timeOf(index: number): number {
    return index < (this.sealed[0] ?? this.open).first ? this.droppedTime : this.record(index).time;
  }

  /** The sealed page that holds `index`, and those after it. */
  sealedFrom(index: number, most: number): SealedPage[] {
    const at = countLeading(this.sealed, ({ first }) => first <= index) - 1;
    return at < 0 || index >= this.open.first ? [] : this.sealed.slice(at, at + most);
  }

  /** For indexes beyond the sealed pages. */
  unsealed(from: number, to: number): Run {
    return this.open.run(from, to);
  }

  /** What `first` would be once all that has expired by `now` is gone. */
  firstAt(now: number): number {
    const { sealed, open } = this;
    const cutoff = now - this.retainedMs;
    if (open.count > 0 && open.lastTime < cutoff) return this.last + 1;
    let gone = 0;
    for (let left = this.sealedBytes + open.length; gone < sealed.length; gone++) {
      left -= sealed[gone]!.bytes;
      if (left < this.retainedBytes) break;
    }
    const expired = countLeading(sealed, ({ lastTime }) => lastTime < cutoff);
    return Math.max(this.first, (sealed[Math.max(gone, expired)] ?? open).first);
  }

  /** `before` is at most one beyond the last index. */
  trim(before: number): void {
    if (before <= this.first) return;
    this.first = before;
    const begun = countLeading(this.sealed, ({ first }) => first <= before);
    for (const page of this.sealed.splice(0, before >= this.open.first ? begun : begun - 1)) {
      this.sealedBytes -= page.bytes;
      this.freedBytes += page.bytes;
      this.droppedTime = page.lastTime;
    }
    if (before <= this.last) return;
    if (this.open.count > 0) this.droppedTime = this.open.lastTime;
    this.open = new OpenPage(before);
  }

  /** As it is now, in chunks. */
  freeze(): Iterable<Uint8Array> {
    this.freedBytes = 0;
    const sections: TypeOf<typeof section>[] = [
      ...inLists(this.sealed, PAGES_PER_CHUNK).map((pages) => ({ type: 'sealed' as const, pages })),
      { type: 'end', first: this.first, droppedTime: this.droppedTime, open: this.open.page },
    ];
    return (function* (): Generator<Uint8Array> {
      for (const each of sections) yield encode(section, each);
    })();
  }

  /** Takes the chunks of `freeze` in order, and says whether that was the last. */
  restore(chunk: Uint8Array, crypto: Crypto): boolean {
    const decoded = decode(section, chunk, crypto);
    if (decoded.type === 'sealed') {
      for (const page of decoded.pages) this.addSealed(page);
      return false;
    }
    const run = runOf(decoded.open);
    this.first = decoded.first;
    this.droppedTime = decoded.droppedTime;
    this.open = new OpenPage(run.first);
    for (const record of recordsOf(run)) this.open.append(record.time, [record.bytes], record.bytes.length);
    return true;
  }

  private seal(expectsMore: boolean): void {
    const { page, first, length, lastTime } = this.open;
    // Memory is counted by the length of a page, so one that is cut short must not hold on to a whole buffer.
    const fitted = length < page.buffer.byteLength / 2 ? page.slice() : page;
    this.addSealed({ hash: this.pages.add(fitted, 'records'), first, bytes: length, lastTime });
    this.open = new OpenPage(this.last + 1, expectsMore ? this.pageBytes : 0);
  }

  private addSealed(page: SealedPage): void {
    this.sealed.push(page);
    this.sealedBytes += page.bytes;
  }
}
