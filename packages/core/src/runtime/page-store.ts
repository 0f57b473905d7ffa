import { XPaxosError } from '../errors.ts';
import type { Job } from '../job.ts';
import { Lru } from '../lru.ts';
import type { Pages } from '../machine/pages.ts';
import type { Callback, ChunkPart, Crypto, Done, Hash } from '../ports.ts';
import type { ChunkStore } from './chunk-store.ts';

// In pages. The cache holds the top two levels of the index of ids.
const CACHED = 20;
/** What a live reader is about to ask for. */
const NEWEST_RECORDS = 4;
const MAX_UNWRITTEN = 16;

/** Pages on their way to and from the disk. */
export class PageStore implements Pages {
  readonly pageBytes: number;
  /** A damaged page that applying cannot go on without. */
  awaited: Hash | undefined;
  wake: () => void = () => undefined;
  onDamage: (hash: Hash) => void = () => undefined;
  private readonly chunks: ChunkStore;
  private readonly crypto: Crypto;
  private readonly cache: Lru;
  private readonly newest: Lru;
  private readonly unwritten = new Map<Hash, Uint8Array>();

  constructor(chunks: ChunkStore, crypto: Crypto, pageBytes: number) {
    this.chunks = chunks;
    this.crypto = crypto;
    this.pageBytes = pageBytes;
    this.cache = new Lru(CACHED * pageBytes);
    this.newest = new Lru(NEWEST_RECORDS * pageBytes);
  }

  add(page: Uint8Array, holds: 'records' | 'index'): Hash {
    const hash = this.crypto.hash(page);
    (holds === 'index' ? this.cache : this.newest).set(hash, page);
    this.unwritten.set(hash, page);
    const stored: Done = (error) => {
      if (error) return this.chunks.onFailure(error);
      this.unwritten.delete(hash);
      this.wake();
    };
    this.chunks.put(hash, page, stored, holds === 'index');
    return hash;
  }

  peek(hash: Hash): Uint8Array | undefined {
    return this.cache.get(hash) ?? this.newest.get(hash) ?? this.unwritten.get(hash);
  }

  /** For a page in use. It is not cached, or a reader of old history would push out all that applying needs. */
  get(hash: Hash, done: (page: Uint8Array | undefined) => void): void {
    const page = this.peek(hash);
    if (page) done(page);
    else this.scrub(hash, done);
  }

  /** Reads it from the disk even if it is cached. */
  scrub(hash: Hash, done: (page: Uint8Array | undefined) => void): void {
    if (this.unwritten.has(hash)) return done(this.unwritten.get(hash));
    this.chunks.get(hash, (read) => {
      if (read instanceof XPaxosError) return this.chunks.onFailure(read);
      if (!read) this.onDamage(hash);
      done(read);
    });
  }

  *read(hash: Hash): Job<Uint8Array> {
    for (;;) {
      const page = yield* this.awaiting<Uint8Array | undefined>((done) => this.get(hash, done));
      if (page) {
        this.cache.set(hash, page);
        return page;
      }
      this.awaited = hash;
      while (!this.chunks.isSound(hash)) yield 'waiting';
      this.awaited = undefined;
    }
  }

  readParts(parts: readonly ChunkPart[]): Job<(Uint8Array | undefined)[]> {
    return this.awaiting((done) => this.chunks.storage.getChunkParts(parts, done));
  }

  *makeRoom(): Job<void> {
    while (this.unwritten.size > MAX_UNWRITTEN) yield 'waiting';
  }

  /** Waits until the pages added so far are durable. */
  *flush(): Job<void> {
    for (const hash of [...this.unwritten.keys()]) while (this.unwritten.has(hash)) yield 'waiting';
  }

  private *awaiting<T>(begin: (done: Callback<T>) => void): Job<T> {
    const results: (T | XPaxosError)[] = [];
    let isWaiting = false;
    begin((result) => {
      results.push(result);
      if (isWaiting) this.wake();
    });
    isWaiting = true;
    while (results.length === 0) yield 'waiting';
    if (results[0] instanceof XPaxosError) throw results[0];
    return results[0] as T;
  }
}
