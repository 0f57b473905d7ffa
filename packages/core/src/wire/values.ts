export { decodeValue } from './values-decode.ts';
export { encodeValue } from './values-encode.ts';
