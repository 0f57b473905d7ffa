// A replica of a log whose durable writes are each reported late.
import { fileStorage } from '@xpaxos/storage-fs';
import { keepHeapHeadroom } from '../../../../packages/node/src/cli/heap-headroom.ts';
import type { HandleOptions } from 'xpaxos';
import { library } from '../../deployment.ts';

const { member, data, syncMs } = JSON.parse(process.argv[2]!) as {
  member: HandleOptions;
  data: string;
  syncMs: number;
};

function late<Result>(done: (result: Result) => void): (result: Result) => void {
  return (result) => void setTimeout(done, syncMs, result);
}

// As `serve` does, so that only the disk differs.
keepHeapHeadroom();
const storage = fileStorage(data);
const [append, putChunk] = [storage.append.bind(storage), storage.putChunk.bind(storage)];
storage.append = (records, done): void => append(records, late(done));
// A chunk takes two syncs: its file's and its folder's.
storage.putChunk = (hash, chunk, done): void => putChunk(hash, chunk, late(late(done)));

const { id } = await (await library()).openLog({ ...member, storage });
console.error(`${id} is serving.`);
