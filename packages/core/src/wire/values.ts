export { decodeValue, enterArray, nextValue, readValue } from './values-decode.ts';
export { encodeValue, plainOf } from './values-encode.ts';
