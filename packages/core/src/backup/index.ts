// Backups, and all that reads a cluster's data offline.
export { checkOptions } from '../api/options.ts';
export { checkChunks, type LinkedCopy } from './copy.ts';
export { operationsIn, recordsIn, type ListedOperation, type ListedRecord } from './listing.ts';
export { openBackup, type BackupFile } from './open-backup.ts';
export { openData } from './open-data.ts';
export { Replay } from './replay.ts';
export { memoryScratch } from './scratch.ts';
export { seed } from './seed.ts';
export { BackupHandle, type TakeOptions } from './take-backup.ts';
export { settled, type Progress, type Task, type TaskOptions } from './task.ts';
