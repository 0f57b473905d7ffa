import { XPaxosError, type Storage } from '@xpaxos/core';
import { emptyContents, MemoryStorage, refuseIfLocked } from './storage.ts';

/** What a data directory is to the default storage. */
export interface MemoryDisk {
  /** A new adapter on the same data. Only one at a time can be open. */
  storage(): Storage;
  /** Makes every record and chunk that consists of these bytes unreadable. */
  damage(content: Uint8Array): void;
  /** Erases everything. It must not be open. */
  wipe(): void;
}

/** `name` is for messages. */
export function memoryDisk(name = 'disk'): MemoryDisk {
  const contents = emptyContents();
  const label = `memory:${name}`;
  return {
    storage: () => new MemoryStorage(label, contents),
    damage(content) {
      const matches = [...contents.records.values(), ...contents.chunks.values()].filter(
        ({ bytes }) => bytes && Buffer.compare(bytes, content) === 0,
      );
      if (matches.length === 0) {
        throw new XPaxosError('BAD_CONFIG', `${label} has no such record or chunk. Give the whole of one.`);
      }
      for (const match of matches) match.bytes = undefined;
    },
    wipe() {
      refuseIfLocked(label, contents);
      Object.assign(contents, emptyContents());
    },
  };
}
