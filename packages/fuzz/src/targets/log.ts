import { ok } from 'node:assert';
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DEFAULT_SETTINGS, type Extent, type Storage } from '@xpaxos/core';
import { settled } from '@xpaxos/core/backup';
import { Journal } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { fileStorage } from '@xpaxos/storage-fs';
import { capacityIn, FILE_HEADER_BYTES } from '../../../storage-fs/src/format.ts';
import type { Outcome, Target } from '../engine/target.ts';
import { damage, forge } from '../mutate/files.ts';
import { codeOf } from './coded.ts';
import { writeFiles, type Files } from './data-directory.ts';
import { SEGMENT_BYTES, writeDirectory } from './log-corpus.ts';
import { recordTraffic } from './traffic.ts';

export interface LogInput {
  readonly written: Files;
  readonly files: Files;
  /** Checksums were made valid again, so the records may differ from those written. */
  readonly isForged: boolean;
  /** The files change while the storage is open. */
  readonly isLate: boolean;
}

interface Replayed {
  readonly bytes: Uint8Array;
  readonly extent: Extent;
}

type Found = (Uint8Array | undefined)[];

const REFUSALS = ['DATA_CORRUPT', 'UNSUPPORTED_VERSION'] as const;
const ADDED = Buffer.alloc(100, 7);

const isSame = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a !== undefined && b !== undefined && Buffer.compare(a, b) === 0;
const isPrefix = (some: Replayed[], all: Replayed[]): boolean =>
  some.every(
    ({ bytes, extent }, at) => isSame(bytes, all[at]?.bytes) && extent.offset === all[at]?.extent.offset,
  );
const reasonOf = (error: unknown): string =>
  `${codeOf(error, ...REFUSALS)} ${(error as Error).message.replaceAll(/\S*\/\S*|\d+/g, '')}`;

/** Adds to `replayed` even if the open then fails. */
async function withLog<T>(
  directory: string,
  replayed: Replayed[],
  use: (storage: Storage) => T | Promise<T>,
): Promise<T> {
  const storage = fileStorage(directory, { segmentBytes: SEGMENT_BYTES });
  try {
    await storage.open((bytes, extent) => replayed.push({ bytes, extent }));
    return await use(storage);
  } finally {
    await storage.close();
  }
}

function read(storage: Storage, records: Replayed[]): Promise<Found> {
  const extents = records.map(({ extent }) => extent);
  return settled<Found>((done) => storage.read(extents, done));
}

/** Without the zeros that fill the file's last block. */
function bodyOf(file: Uint8Array | undefined): Uint8Array | undefined {
  if (!file || file.length < FILE_HEADER_BYTES) return undefined;
  return file.subarray(FILE_HEADER_BYTES, FILE_HEADER_BYTES + capacityIn(Buffer.from(file)));
}

/** The caller checks a chunk's hash, so the storage owes only the bytes that are in the file. */
async function checkChunks(storage: Storage, { written, files }: LogInput): Promise<void> {
  for (const name of Object.keys(written).filter((path) => path.includes('/'))) {
    const hash = basename(name);
    const body = bodyOf(files[name]);
    const isDamaged = !isSame(files[name], written[name]);
    const chunk = await settled<Uint8Array | undefined>((done) => storage.getChunk(hash, done));
    ok(chunk ? isSame(chunk, body) : isDamaged, 'getChunk is wrong.');
    const size = bodyOf(written[name])!.length;
    const parts = [0, size >> 1, size].map((offset) => ({ hash, offset, length: (size >> 1) + 1 }));
    const found = await settled<Found>((done) => storage.getChunkParts(parts, done));
    for (const [at, { offset, length }] of parts.entries()) {
      const part = body?.subarray(offset, offset + length);
      const inFile = files[name]?.subarray(FILE_HEADER_BYTES + offset).subarray(0, length);
      const isExcused = isDamaged && inFile?.length === length && isSame(found[at], inFile);
      ok(
        isExcused || (part?.length === length ? isSame(found[at], part) : !found[at]),
        'getChunkParts is wrong.',
      );
    }
  }
}

function replayJournal(storage: Storage, records: Replayed[]): string {
  const journal = new Journal(storage, nativeCrypto, DEFAULT_SETTINGS.windowBytes);
  try {
    for (const { bytes, extent } of records) journal.replay(bytes, extent);
    journal.endReplay();
    return 'replayed';
  } catch (error) {
    return reasonOf(error);
  }
}

async function runLate(
  directory: string,
  storage: Storage,
  input: LogInput,
  original: Replayed[],
): Promise<Outcome> {
  writeFiles(directory, input.files, input.written);
  const found = await read(storage, original);
  const isTrue = found.every((bytes, at) => !bytes || isSame(bytes, original[at]!.bytes));
  ok(input.isForged || isTrue, 'read gave a damaged record.');
  await checkChunks(storage, input);
  return { isPastFirstCheck: true, label: found.includes(undefined) ? 'late, lost' : 'late, whole' };
}

async function runOpen(directory: string, input: LogInput, original: Replayed[]): Promise<Outcome> {
  const replayed: Replayed[] = [];
  let isOpen = false as boolean;
  const label = await withLog(directory, replayed, async (storage) => {
    isOpen = true;
    const found = await read(storage, replayed);
    ok(
      replayed.every(({ bytes }, at) => isSame(bytes, found[at])),
      'read differs from the replay.',
    );
    await checkChunks(storage, input);
    await settled((done) => storage.append([[ADDED]], done));
    return replayJournal(storage, replayed);
  }).catch((error: unknown) => {
    if (isOpen) throw error;
    return reasonOf(error);
  });
  ok(input.isForged || isPrefix(replayed, original), 'The replay is not a prefix of what was written.');
  if (isOpen) {
    const again: Replayed[] = [];
    await withLog(directory, again, () => undefined);
    const isKept = isPrefix(replayed, again) && isSame(again[replayed.length]?.bytes, ADDED);
    ok(isKept && again.length === replayed.length + 1, 'A log that opened did not keep an append.');
  }
  return { isPastFirstCheck: isOpen, label: `${input.isForged ? 'forged' : 'damaged'}: ${label}` };
}

export const log: Target<LogInput> = {
  async corpus(random, isQuick) {
    const [disk] = recordTraffic(random.integer(1, 1e6), false).disks;
    const inputs: LogInput[] = [];
    for (let count = 0; count < (isQuick ? 3 : 24); count++) {
      const written = await writeDirectory(disk!, count % 3 === 0, random);
      inputs.push({ written, files: written, isForged: false, isLate: false });
    }
    return inputs;
  },

  mutate(input, corpus, random) {
    // Mostly afresh: a directory that is already refused hides any further change.
    let { files, isForged } = random.chance(0.8) ? { files: input.written, isForged: false } : input;
    do {
      if (Object.keys(files).length === 0) break;
      const forges = random.chance(0.6);
      // With its meta file too, a foreign log would be a valid one.
      const foreign = Object.entries(random.pick(corpus).written).filter(([name]) => !name.endsWith('.meta'));
      files = forges ? forge(files, random) : damage(files, Object.fromEntries(foreign), random);
      isForged ||= forges;
    } while (random.chance(0.2));
    return { written: input.written, files, isForged, isLate: random.chance(0.15) };
  },

  async run(input, scratch) {
    const directory = join(scratch, 'data');
    const fill = (files: Files): void => {
      rmSync(directory, { recursive: true, force: true });
      writeFiles(directory, files);
    };
    const original: Replayed[] = [];
    if (input.isLate || !input.isForged) {
      fill(input.written);
      const late = await withLog(directory, original, (storage) =>
        input.isLate ? runLate(directory, storage, input, original) : undefined,
      );
      if (late) return late;
    }
    fill(input.files);
    return runOpen(directory, input, original);
  },
};
