import { XPaxosError } from '../errors.ts';
import type { Crypto, Storage } from '../ports.ts';
import type { StoredEntry } from '../protocol/log.ts';
import { unlessMalformed } from '../wire/codec.ts';
import type { Entry } from '../wire/entry.ts';
import { decodeRecord } from '../wire/records.ts';

/** Of entries that are done with. The passive replica is yet to get the last of them. */
const SPENT_WEIGHT = 2 * 2 ** 20;

/** Cached entries, oldest first. */
class Shelf {
  private readonly entries = new Set<StoredEntry>();
  private weight = 0;

  get oldest(): StoredEntry | undefined {
    return this.entries.values().next().value;
  }

  add(stored: StoredEntry): void {
    this.entries.add(stored);
    this.weight += stored.weight;
  }

  remove(stored: StoredEntry): void {
    if (this.entries.delete(stored)) this.weight -= stored.weight;
  }

  trim(maxWeight: number): void {
    for (let oldest; this.weight > maxWeight && (oldest = this.oldest); oldest.cached = undefined)
      this.remove(oldest);
  }
}

/** Keeps the latest entries in memory, and reads older ones back from storage. */
export class EntryCache {
  onDamage: (entries: readonly StoredEntry[]) => void = () => undefined;
  onFailure: (error: XPaxosError) => void = () => undefined;
  private readonly storage: Storage;
  private readonly crypto: Crypto;
  private readonly maxWeight: number;
  private readonly awaited = new Shelf();
  private readonly spent = new Shelf();

  constructor(storage: Storage, crypto: Crypto, maxWeight: number) {
    this.storage = storage;
    this.crypto = crypto;
    this.maxWeight = maxWeight;
  }

  /** For an entry that is on disk, and so may be dropped from memory. */
  admit(stored: StoredEntry): void {
    this.awaited.remove(stored);
    this.spent.remove(stored);
    this.awaited.trim(this.maxWeight - stored.weight);
    this.awaited.add(stored);
  }

  /** Entries up to here are applied and have their receipts. Let go of soon, they cost no full garbage collection. */
  release(position: number): void {
    for (let oldest; (oldest = this.awaited.oldest) && oldest.position <= position;) {
      this.awaited.remove(oldest);
      this.spent.trim(Math.min(SPENT_WEIGHT, this.maxWeight));
      this.spent.add(oldest);
    }
  }

  /** Calls back at once if all are in memory, and gives those before the first that is damaged. */
  load(wanted: readonly StoredEntry[], done: (entries: Entry[]) => void): void {
    const entries = wanted.map(({ cached }) => cached);
    const extents = wanted.flatMap(({ cached, extent }) => (cached ? [] : extent!));
    if (extents.length === 0) return done(entries as Entry[]);
    this.storage.read(extents, (records) => {
      if (records instanceof XPaxosError) return this.onFailure(records);
      const read = records.map((record) => record && this.decode(record)).reverse();
      const loaded = entries.map((entry) => entry ?? read.pop());
      const damaged = wanted.filter(({ head }, index) => loaded[index]?.head !== head);
      for (const stored of damaged) stored.isDamaged = !stored.cached;
      if (damaged.length > 0) this.onDamage(damaged);
      done(loaded.slice(0, damaged[0] && wanted.indexOf(damaged[0])) as Entry[]);
    });
  }

  private decode(encoded: Uint8Array): Entry | undefined {
    const record = unlessMalformed(() => decodeRecord(encoded, this.crypto));
    return record?.type === 'entry' ? record.entry : undefined;
  }
}
