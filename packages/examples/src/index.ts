export { counter } from './counter.ts';
export { kv } from './kv/machine.ts';
export { locks } from './locks/machine.ts';
