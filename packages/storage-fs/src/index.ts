export { syncDirectory } from './disk.ts';
export { fileStorage } from './file-storage.ts';
export { readOnlyStorage } from './read-only-storage.ts';
export type { FileStorageOptions } from './file-storage.ts';
