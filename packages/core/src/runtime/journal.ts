import { XPaxosError } from '../errors.ts';
import type { Callback, Crypto, Extent, Storage } from '../ports.ts';
import { DurableState } from '../protocol/durable-state.ts';
import type { Persist } from '../protocol/effects.ts';
import type { StoredEntry } from '../protocol/log.ts';
import { unlessMalformed } from '../wire/codec.ts';
import { decodeRecord, encodeRecord, type Identity, type LogRecord } from '../wire/records.ts';
import { EntryCache } from './entry-cache.ts';

const CACHED_WINDOWS = 2;

interface Queued {
  readonly parts: Uint8Array[];
  readonly stored: StoredEntry | undefined;
  /** For a base record: once it is durable, all before this offset can go. */
  readonly needsFrom: number | undefined;
}

/** A replica's records in storage: replayed at the start, then written with group commit. */
export class Journal {
  readonly state: DurableState;
  readonly cache: EntryCache;
  readonly storage: Storage;
  isWriting = false;
  /** Whether something waits for the records that are queued. */
  isUrgent = false;
  private readonly crypto: Crypto;
  private queued: Queued[] = [];
  private firstOffset: number | undefined;
  private lastOffset = 0;

  constructor(
    storage: Storage,
    crypto: Crypto,
    windowBytes: number,
    state: DurableState = new DurableState(),
  ) {
    this.state = state;
    this.storage = storage;
    this.crypto = crypto;
    this.cache = new EntryCache(storage, crypto, CACHED_WINDOWS * windowBytes);
  }

  get hasQueued(): boolean {
    return this.queued.length > 0;
  }

  /** Gives the identity in a record, if it has one. */
  replay(encoded: Uint8Array, extent: Extent): Identity | undefined {
    const record = unlessMalformed(() => decodeRecord(encoded, this.crypto));
    if (!record) throw new XPaxosError('DATA_CORRUPT', `A record in ${this.storage.name} is unreadable.`);
    this.firstOffset ??= extent.offset;
    this.lastOffset = extent.offset;
    // After compaction the records begin anywhere. Only entries count, until a base that has all it relies on.
    const isBeginning =
      record.type === 'identity' || (record.type === 'base' && record.needsFrom >= this.firstOffset);
    if (this.state.identity || isBeginning || record.type === 'entry') this.applyStored(record);
    this.place(this.storedFor(record), extent);
    return 'identity' in record ? record.identity : undefined;
  }

  endReplay(): void {
    if (this.firstOffset === undefined || this.state.identity) return;
    throw new XPaxosError('DATA_CORRUPT', `The beginning of the log in ${this.storage.name} is missing.`);
  }

  /** For a record that the protocol has already applied to `state`. */
  queue({ record, lazy, retained }: Persist): void {
    // An entry that has no extent yet will lie beyond the last one known.
    const needsFrom = retained?.reduce(
      (least, { extent }) => Math.min(least, extent?.offset ?? least),
      this.lastOffset,
    );
    const parts = encodeRecord(record.type === 'base' ? { ...record, needsFrom: needsFrom! } : record);
    this.queued.push({ parts, stored: this.storedFor(record), needsFrom });
    this.isUrgent ||= !lazy;
  }

  /** Writes all that is queued in one sync, and calls back with the number of records, or later with a failure. */
  write(done: Callback<number>): void {
    const batch = this.queued;
    this.queued = [];
    this.isUrgent = false;
    this.isWriting = true;
    this.storage.append(
      batch.map(({ parts }) => parts),
      (extents) => {
        // `isWriting` stays set: after a failed sync nobody knows what is on the disk.
        if (extents instanceof XPaxosError) return done(extents);
        this.isWriting = false;
        this.lastOffset = extents.at(-1)!.offset;
        batch.forEach(({ stored }, index) => this.place(stored, extents[index]!));
        const needsFrom = batch.findLast((queued) => queued.needsFrom !== undefined)?.needsFrom;
        if (needsFrom !== undefined) this.storage.dropBefore(needsFrom, (error) => error && done(error));
        done(batch.length);
      },
    );
  }

  /** What would be a bug in a record just made is damage in one read from a disk. */
  private applyStored(record: LogRecord): void {
    try {
      this.state.apply(record);
    } catch (cause) {
      if (!(cause instanceof XPaxosError) || cause.code !== 'INTERNAL') throw cause;
      const message = `A record in ${this.storage.name} relies on an entry that is not there.`;
      throw new XPaxosError('DATA_CORRUPT', message, { cause });
    }
  }

  private storedFor(record: LogRecord): StoredEntry | undefined {
    return record.type === 'entry' ? this.state.log.find(record.entry) : undefined;
  }

  private place(stored: StoredEntry | undefined, extent: Extent): void {
    if (!stored) return;
    stored.extent = extent;
    this.cache.admit(stored);
  }
}
