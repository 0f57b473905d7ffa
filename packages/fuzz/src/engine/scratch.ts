import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const IN_MEMORY = '/dev/shm';

/** In memory unless TMPDIR says otherwise: on a disk, the log's fuzzer would spend its time in syncs. */
export function makeScratch(): string {
  const parent = process.env.TMPDIR === undefined && existsSync(IN_MEMORY) ? IN_MEMORY : tmpdir();
  return mkdtempSync(join(parent, 'xpaxos-fuzz-'));
}
