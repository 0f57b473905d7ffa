export { decodeValue, enterArray, nextResult, readValue } from './values-decode.ts';
export { addValue, encodeValue, Plain } from './values-encode.ts';
