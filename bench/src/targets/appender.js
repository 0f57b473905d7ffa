// A load from another process. It runs until it is killed.
import { connectLog } from '../../../dist/index.js';

const { member, concurrency, bytes } = JSON.parse(process.argv[2]);
const log = await connectLog(member);
const value = new Uint8Array(bytes);
await log.ready();
console.error('This client is appending.');
await Promise.all(
  Array.from({ length: concurrency }, async () => {
    for (;;) await log.append(value);
  }),
);
