import { Malformed, XPaxosError } from '../errors.ts';
import type { Callback, Crypto, Extent, Storage } from '../ports.ts';
import { DurableState } from '../protocol/durable-state.ts';
import type { StoredEntry } from '../protocol/log.ts';
import { decodeRecord, encodeRecord, type LogRecord } from '../wire/records.ts';
import { EntryCache } from './entry-cache.ts';

const CACHED_WINDOWS = 2;

/** A replica's records in storage: replayed at the start, then written with group commit. */
export class Journal {
  readonly state = new DurableState();
  readonly cache: EntryCache;
  readonly storage: Storage;
  isWriting = false;
  /** Whether something waits for the records that are queued. */
  isUrgent = false;
  private readonly crypto: Crypto;
  private queued: { readonly parts: Uint8Array[]; readonly stored: StoredEntry | undefined }[] = [];

  constructor(storage: Storage, crypto: Crypto, windowBytes: number) {
    this.storage = storage;
    this.crypto = crypto;
    this.cache = new EntryCache(storage, crypto, CACHED_WINDOWS * windowBytes);
  }

  get hasQueued(): boolean {
    return this.queued.length > 0;
  }

  replay(encoded: Uint8Array, extent: Extent): LogRecord {
    try {
      const record = decodeRecord(encoded, this.crypto);
      this.state.apply(record);
      this.place(this.storedFor(record), extent);
      return record;
    } catch (cause) {
      if (!(cause instanceof Malformed)) throw cause;
      const remedy =
        'Move that directory aside and start with an empty one; the replica recovers from its peers.';
      throw new XPaxosError('DATA_CORRUPT', `A record in ${this.storage.name} is unreadable. ${remedy}`, {
        cause,
      });
    }
  }

  /** For a record that the protocol has already applied to `state`. */
  queue(record: LogRecord, lazy: boolean): void {
    this.queued.push({ parts: encodeRecord(record), stored: this.storedFor(record) });
    this.isUrgent ||= !lazy;
  }

  /** Writes all that is queued in one sync, and calls back with the number of records. */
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
        batch.forEach(({ stored }, index) => this.place(stored, extents[index]!));
        done(batch.length);
      },
    );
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
