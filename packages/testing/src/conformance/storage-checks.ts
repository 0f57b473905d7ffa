import { checksOf, type Check } from './check.ts';
import { chunkScripts } from './chunk-scripts.ts';
import { lifecycleScripts } from './lifecycle-scripts.ts';
import { recordScripts } from './record-scripts.ts';
import { StorageRig, type StorageSubject } from './storage-rig.ts';

/** The contract of `Storage`, except for what needs damaged data. */
export const storageChecks: readonly Check<StorageSubject>[] = checksOf(
  (subject: StorageSubject, referee) => new StorageRig(subject, referee),
  { ...lifecycleScripts, ...recordScripts, ...chunkScripts },
);
