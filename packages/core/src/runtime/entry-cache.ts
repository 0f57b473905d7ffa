import { XPaxosError } from '../errors.ts';
import type { Crypto, Storage } from '../ports.ts';
import type { StoredEntry } from '../protocol/log.ts';
import { unlessMalformed } from '../wire/codec.ts';
import type { Entry } from '../wire/entry.ts';
import { decodeRecord } from '../wire/records.ts';

/** Keeps the latest entries in memory, and reads older ones back from storage. */
export class EntryCache {
  onDamage: (entries: readonly StoredEntry[]) => void = () => undefined;
  onFailure: (error: XPaxosError) => void = () => undefined;
  private readonly storage: Storage;
  private readonly crypto: Crypto;
  private readonly maxWeight: number;
  private readonly held = new Set<StoredEntry>();
  private weight = 0;

  constructor(storage: Storage, crypto: Crypto, maxWeight: number) {
    this.storage = storage;
    this.crypto = crypto;
    this.maxWeight = maxWeight;
  }

  /** For an entry that is on disk, and so may be dropped from memory. */
  admit(stored: StoredEntry): void {
    if (this.held.delete(stored)) this.weight -= stored.weight;
    for (const oldest of this.held) {
      if (this.weight + stored.weight <= this.maxWeight) break;
      this.held.delete(oldest);
      this.weight -= oldest.weight;
      oldest.cached = undefined;
    }
    this.held.add(stored);
    this.weight += stored.weight;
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
