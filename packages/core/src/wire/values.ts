export { decodeValue, enterArray, nextValue, readValue } from './values-decode.ts';
export { encodeValue, Plain, plainOf } from './values-encode.ts';
