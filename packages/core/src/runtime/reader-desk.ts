import type { Archive } from '../machine/archive.ts';
import type { MessageOf } from '../wire/messages.ts';
import type { PageStore } from './page-store.ts';
import type { Requester } from './reply-desk.ts';

/** Well above what a client asks for at once. */
const MAX_WANTED_PER_READER = 256;
const MAX_READS = 4;

/** Gives readers the pages of a log, and word of new commands. It holds nothing for a reader that is not reading. */
export class ReaderDesk {
  private readonly pages: PageStore;
  private readonly history: () => Archive | undefined;
  /** In the order of their turns. */
  private readonly wanted = new Map<Requester, MessageOf<'want-page'>[]>();
  private readonly waiting = new Map<Requester, number>();
  private reads = 0;
  private changedAt = 0;

  constructor(pages: PageStore, history: () => Archive | undefined) {
    this.pages = pages;
    this.history = history;
  }

  wantNews(reader: Requester, above: number): void {
    if (this.changedAt > above) reader.reply({ type: 'news', position: this.changedAt });
    else this.waiting.set(reader, above);
  }

  /** The state may have changed at this position. */
  changed(position: number): void {
    this.changedAt = position;
    for (const [reader, above] of this.waiting) {
      if (position > above && this.waiting.delete(reader)) reader.reply({ type: 'news', position });
    }
  }

  wantPage(reader: Requester, request: MessageOf<'want-page'>): void {
    const requests = this.wanted.get(reader) ?? [];
    if (requests.length < MAX_WANTED_PER_READER) this.wanted.set(reader, [...requests, request]);
    this.advance();
  }

  forget(reader: Requester): void {
    this.wanted.delete(reader);
    this.waiting.delete(reader);
  }

  advance(): void {
    for (const [reader, requests] of this.wanted) {
      if (this.reads >= MAX_READS) return;
      if (reader.isBehind) continue;
      const request = requests.shift()!;
      this.wanted.delete(reader);
      if (requests.length > 0) this.wanted.set(reader, requests);
      this.serve(reader, request);
    }
  }

  /** Only pages of the log: other chunks hold what a machine may not want a caller to see. */
  private serve(reader: Requester, { first, hash }: MessageOf<'want-page'>): void {
    if (this.history()?.sealedFrom(first, 1)[0]?.hash !== hash) {
      return reader.reply({ type: 'page', hash, page: undefined });
    }
    this.reads++;
    this.pages.get(hash, (page) => {
      this.reads--;
      reader.reply({ type: 'page', hash, page });
      this.pages.wake();
    });
  }
}
