export { decodeValue, nextValue } from './values-decode.ts';
export { encodeValue, encodeValueToScratch } from './values-encode.ts';
