import { open } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';
import { XPaxosError } from '@xpaxos/core';
import type { Extent } from '@xpaxos/core';
import { readAt } from './disk.ts';
import { isCorrupt, reading } from './failures.ts';
import { isRecordIntact, RECORD_HEADER_BYTES } from './format.ts';
import type { Span } from './format.ts';
import { limit } from './limit.ts';
import type { Segment } from './segment.ts';

/** Reading through a gap of this size costs less than another trip to the thread pool. */
const MAX_GAP_BYTES = 32 * 1024;
const MAX_RUN_BYTES = 8 * 1024 * 1024;

/** Undefined stands for a damaged one. */
export type ReadRecords = (Uint8Array | undefined)[];

/** Records that one read covers. `slot` is a record's place in the answer. */
interface Run {
  readonly segment: Segment;
  readonly start: number;
  end: number;
  readonly wanted: { readonly slot: number; readonly span: Span }[];
}

/** Serves one call at a time from one open file, which leaves the rest of the thread pool to appends. */
export class Reader {
  readonly #segments: readonly Segment[];
  readonly #inTurn = limit(1);
  #open: { readonly segment: Segment; readonly file: FileHandle } | undefined;

  constructor(segments: readonly Segment[]) {
    this.#segments = segments;
  }

  async read(extents: readonly Extent[]): Promise<ReadRecords> {
    const runs = planRuns(this.#segments, extents);
    return this.#inTurn(() => this.#readRuns(runs, extents.length));
  }

  /** Waits for the reads asked for so far. A later read opens its file again. */
  close(): Promise<void> {
    return this.#inTurn(() => this.#closeFile());
  }

  async #closeFile(): Promise<void> {
    const file = this.#open?.file;
    this.#open = undefined;
    await file?.close();
  }

  async #readRuns(runs: readonly Run[], count: number): Promise<ReadRecords> {
    const records: ReadRecords = Array.from({ length: count });
    for (const run of runs) await this.#readRun(run, records);
    return records;
  }

  async #readRun({ segment, start, end, wanted }: Run, records: ReadRecords): Promise<void> {
    let bytes: Buffer;
    try {
      bytes = await readAt(await this.#fileOf(segment), segment.path, start, end - start);
    } catch (error) {
      if (!isCorrupt(error)) throw error;
      // One bad sector must not cost the records around it.
      if (wanted.length > 1) for (const one of wanted) await this.#readRun(runOf(segment, one), records);
      return;
    }
    for (const { slot, span } of wanted) {
      const at = span.position - start;
      if (isRecordIntact(segment.salt, span, bytes.subarray(at - RECORD_HEADER_BYTES, at + span.length))) {
        records[slot] = new Uint8Array(bytes.buffer, bytes.byteOffset + at, span.length);
      }
    }
  }

  async #fileOf(segment: Segment): Promise<FileHandle> {
    if (this.#open?.segment === segment) return this.#open.file;
    await this.#closeFile();
    const file = await reading(segment.path, 0, open(segment.path, 'r'));
    this.#open = { segment, file };
    return file;
  }
}

function runOf(segment: Segment, record: Run['wanted'][number]): Run {
  const { position, length } = record.span;
  return { segment, start: position - RECORD_HEADER_BYTES, end: position + length, wanted: [record] };
}

function planRuns(segments: readonly Segment[], extents: readonly Extent[]): Run[] {
  const runs: Run[] = [];
  for (const [slot, extent] of [...extents.entries()].sort(([, a], [, b]) => a.offset - b.offset)) {
    const segment = segmentOf(segments, extent);
    const span = { position: extent.offset - segment.base, length: extent.length };
    const own = runOf(segment, { slot, span });
    const { start, end } = own;
    const run = runs.at(-1);
    if (run?.segment === segment && start - run.end <= MAX_GAP_BYTES && end - run.start <= MAX_RUN_BYTES) {
      run.end = Math.max(run.end, end);
      run.wanted.push({ slot, span });
    } else {
      runs.push(own);
    }
  }
  return runs;
}

function segmentOf(segments: readonly Segment[], { offset, length }: Extent): Segment {
  let low = 0;
  let high = segments.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const segment = segments[middle];
    if (segment === undefined || offset - RECORD_HEADER_BYTES < segment.base) high = middle;
    else if (offset + length <= segment.base + segment.capacity) return segment;
    else low = middle + 1;
  }
  throw new XPaxosError(
    'INTERNAL',
    `The log has no ${length} bytes at offset ${offset}. Read only extents that this storage gave out and has not dropped.`,
  );
}
