import { rmSync } from 'node:fs';
import { settled } from '@xpaxos/core/backup';
import { decodeRecord } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { fileStorage } from '@xpaxos/storage-fs';
import type { Extent } from '@xpaxos/core';
import type { Random } from '../../../sim/src/world/random.ts';
import { makeScratch } from '../engine/scratch.ts';
import { readFiles, type Files } from './data-directory.ts';
import type { Traffic } from './traffic.ts';

export const SEGMENT_BYTES = 16 * 1024;

/** Has the real storage write what a simulated replica stored. */
export async function writeDirectory(
  disk: Traffic['disks'][number],
  isCompacted: boolean,
  random: Random,
): Promise<Files> {
  const baseAt = disk.records.findIndex((bytes) => decodeRecord(bytes, nativeCrypto).type === 'base');
  const records = disk.records.slice(0, isCompacted ? Math.max(baseAt, 40) + 10 : random.integer(4, 40));
  const directory = makeScratch();
  const storage = fileStorage(directory, { segmentBytes: SEGMENT_BYTES });
  try {
    await storage.open(() => undefined);
    let last = 0;
    while (records.length > 0) {
      const batch = records.splice(0, random.integer(1, 4)).map((record) => [record]);
      last = (await settled<Extent[]>((done) => storage.append(batch, done)))[0]!.offset;
    }
    if (isCompacted) await settled((done) => storage.dropBefore(last - SEGMENT_BYTES, done));
    const [hash, chunk] = random.pick([...disk.chunks].filter(([, bytes]) => bytes.length < SEGMENT_BYTES));
    await settled((done) => storage.putChunk(hash, chunk, done));
    await storage.close();
    return readFiles(directory);
  } finally {
    await storage.close();
    rmSync(directory, { recursive: true });
  }
}
