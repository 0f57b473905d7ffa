import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileStorage } from '@xpaxos/storage-fs';
import { webSocketTransport } from '@xpaxos/transport-ws';
import { describe, onTestFinished, test } from 'vitest';
import { damageChecks, memoryDisk, storageChecks, transportChecks } from 'xpaxos/testing';
import { freePorts } from '../../examples/src/harness/ports.ts';
import { inMemory } from './support.ts';

function flip(path, at) {
  const content = readFileSync(path);
  content[at] ^= 1;
  writeFileSync(path, content);
}

function onFiles(harm = flip) {
  const directory = mkdtempSync(join(tmpdir(), 'xpaxos-conformance-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return {
    // Segments this small make the checks cross them, and give dropBefore some to delete.
    storage: () => fileStorage(directory, { segmentBytes: 4096 }),
    damage(content) {
      for (const entry of readdirSync(directory, { recursive: true, withFileTypes: true })) {
        const path = join(entry.parentPath, entry.name);
        const at = entry.isFile() ? readFileSync(path).indexOf(content) : -1;
        if (at >= 0) harm(path, at);
      }
    },
  };
}

async function onWebSockets() {
  const addresses = (await freePorts(3)).map((port) => `127.0.0.1:${port}`);
  return { addresses, transport: () => webSocketTransport() };
}

describe.each([
  ['memoryDisk', [...storageChecks, ...damageChecks], memoryDisk],
  ['fileStorage', [...storageChecks, ...damageChecks], onFiles],
  ['fileStorage with a file deleted', damageChecks, () => onFiles((path) => rmSync(path))],
  ['memoryNetwork', transportChecks, inMemory],
  ['webSocketTransport', transportChecks, onWebSockets],
])('%s', (_name, checks, makeSubject) => {
  for (const { name, run } of checks) test(name, async () => run(await makeSubject()));
});
