import type { Callback, Crypto, Done, Hash, Storage } from '../ports.ts';
import { listsOf, pageList, type Manifest } from '../wire/checkpoint.ts';
import { decode } from '../wire/codec.ts';

/** What must outlast a sweep. */
export interface Kept {
  readonly manifests: readonly Manifest[];
  /** Kept as far as it is known what they refer to. */
  readonly offered: readonly Manifest[];
}

export type ChunkStorage = Pick<Storage, 'putChunk' | 'getChunk' | 'getChunkParts' | 'keepChunks'>;

interface Waiter {
  readonly hash: Hash;
  readonly done: Callback<Uint8Array | undefined>;
}

/** The chunks on this replica's disk: checks what it reads, remembers which are sound, and deletes the unused. */
export class ChunkStore {
  readonly storage: ChunkStorage;
  /** The chunks that the state in memory relies on. */
  inUse: () => readonly Hash[] = () => [];
  /** The checkpoints that backups are reading. */
  held: () => readonly Manifest[] = () => [];
  onFailure: Done = () => undefined;
  private readonly crypto: Crypto;
  /** So that a transfer need not read a long history again to know that it is there. */
  private readonly sound = new Set<Hash>();
  /** The pages that each list names. */
  private readonly lists = new Map<Hash, readonly Hash[]>();
  private readonly sweeps = new Set<ReadonlySet<Hash>>();
  private readonly checks = new Set<{ readonly hash: Hash; isSwept: boolean }>();
  private readonly unwritten = new Map<Hash, Uint8Array>();
  private readonly awaited = new Set<Waiter>();
  private postponed: Kept | undefined;

  constructor(storage: ChunkStorage, crypto: Crypto) {
    this.storage = storage;
    this.crypto = crypto;
  }

  isSound(hash: Hash): boolean {
    return this.sound.has(hash);
  }

  /** For a checkpoint that was adopted here, whose pages were all on disk then. */
  trust(manifest: Manifest): void {
    for (const list of listsOf(manifest)) for (const page of this.lists.get(list) ?? []) this.sound.add(page);
  }

  put(hash: Hash, chunk: Uint8Array, done: Done, isReadSoon = false): void {
    this.unwritten.set(hash, chunk);
    this.hand(hash, chunk);
    const stored: Done = (error) => {
      this.unwritten.delete(hash);
      if (!error) this.sound.add(hash);
      done(error);
    };
    this.storage.putChunk(hash, chunk, stored, isReadSoon);
  }

  /** Gives undefined for a chunk that is missing, unreadable or not what its hash says. */
  get(hash: Hash, done: Callback<Uint8Array | undefined>): void {
    this.storage.getChunk(hash, (chunk) => {
      const checked = chunk instanceof Uint8Array && this.crypto.hash(chunk) !== hash ? undefined : chunk;
      if (!checked) this.sound.delete(hash);
      done(checked);
    });
  }

  /** Like `get`, for a chunk that a transfer will bring. One that comes meanwhile is not read and checked again. */
  await(hash: Hash, done: Callback<Uint8Array | undefined>): void {
    const chunk = this.unwritten.get(hash);
    if (chunk) done(chunk);
    else if (this.sound.has(hash)) this.get(hash, done);
    else this.awaited.add({ hash, done });
  }

  /** Gives the chunks that never came. */
  stopAwaiting(): Waiter[] {
    const awaited = [...this.awaited];
    this.awaited.clear();
    return awaited;
  }

  /** Like `get`, for a caller that will rely on the chunk staying: one that is about to be swept counts as missing. */
  check(hash: Hash, done: Callback<Uint8Array | undefined>): void {
    const check = { hash, isSwept: [...this.sweeps].some((kept) => !kept.has(hash)) };
    this.checks.add(check);
    this.get(hash, (chunk) => {
      this.checks.delete(check);
      if (chunk instanceof Uint8Array && !check.isSwept) {
        this.sound.add(hash);
        this.hand(hash, chunk);
      }
      done(chunk instanceof Uint8Array && check.isSwept ? undefined : chunk);
    });
  }

  /** Gives the pages that a checked list names. */
  learn(hash: Hash, list: Uint8Array): readonly Hash[] {
    const pages = decode(pageList, list, this.crypto);
    this.lists.set(hash, pages);
    if (this.postponed) this.keep(this.postponed);
    return pages;
  }

  /** Deletes every other chunk. While a list is unknown any chunk may be one of its pages, so it waits for that. */
  keep(wanted: Kept): void {
    this.postponed = wanted.manifests.flatMap(listsOf).every((list) => this.lists.has(list))
      ? undefined
      : wanted;
    if (this.postponed) return;
    const kept = new Set(this.inUse());
    for (const manifest of [...wanted.manifests, ...wanted.offered, ...this.held()]) {
      for (const hash of manifest.chunks) kept.add(hash);
      for (const list of listsOf(manifest)) for (const page of this.lists.get(list) ?? []) kept.add(page);
    }
    for (const hash of this.sound) if (!kept.has(hash)) this.sound.delete(hash);
    for (const hash of this.lists.keys()) if (!kept.has(hash)) this.lists.delete(hash);
    for (const check of this.checks) check.isSwept ||= !kept.has(check.hash);
    this.sweeps.add(kept);
    this.storage.keepChunks(kept, (error) => {
      this.sweeps.delete(kept);
      if (error) this.onFailure(error);
    });
  }

  private hand(hash: Hash, chunk: Uint8Array): void {
    for (const waiter of this.awaited)
      if (waiter.hash === hash && this.awaited.delete(waiter)) waiter.done(chunk);
  }
}
