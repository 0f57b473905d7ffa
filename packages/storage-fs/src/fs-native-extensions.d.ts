// The package is pinned to 1.5.1, which ships no types. 1.6.0 needs Node-API 10, and crashes Node 20 on load.
declare module 'fs-native-extensions' {
  /** Locks the whole file, exclusively unless `shared`, or returns false if it is held. */
  export function tryLock(fd: number, options?: { readonly shared: boolean }): boolean;
}
