export { nativeCrypto } from './native.ts';
export { nobleCrypto } from './noble.ts';
