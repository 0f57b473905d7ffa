// The part of MessagePack that frames, records and values use: arrays, null, booleans, numbers, text and bytes.
// Replicas must agree on every byte written and on every input refused, and libraries promise neither.
export { Documents, MESSAGE_LIMITS, unpack, type Limits } from './msgpack-read.ts';
export { joinPacked, pack } from './msgpack-pack.ts';
export { Packer } from './msgpack-write.ts';
