// Appends numbered records and prints each number once it is acknowledged, or prints why it cannot.
import { writeSync } from 'node:fs';
import { fileStorage } from '../src/index.ts';

const [directory, user] = process.argv.slice(2);
if (user === 'unprivileged' && process.getuid() === 0) process.setuid(65534);

const storage = fileStorage(directory, { segmentBytes: 8192 });
let count = 0;

function appendNext() {
  storage.append([[Buffer.alloc(1500, `${count},`)]], (result) => {
    if (result instanceof Error) throw result;
    writeSync(1, `${++count}\n`);
    if (count < 20_000) appendNext();
  });
}

storage.open(() => count++).then(appendNext, (error) => writeSync(1, `${error.code} ${error.message}\n`));
