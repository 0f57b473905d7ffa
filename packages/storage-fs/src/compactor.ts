import { writeMeta } from './directory.ts';
import { removeFile } from './disk.ts';
import { deleting, inBackground, limit } from './limit.ts';
import type { Reader } from './reader.ts';
import type { Segment } from './segment.ts';
import type { Writer } from './writer.ts';

/** Deletes the oldest segments, never the one that is being written. */
export class Compactor {
  readonly #directory: string;
  readonly #segments: Segment[];
  readonly #writer: Writer;
  readonly #reader: Reader;
  readonly #inTurn = limit(1);

  constructor(directory: string, segments: Segment[], writer: Writer, reader: Reader) {
    this.#directory = directory;
    this.#segments = segments;
    this.#writer = writer;
    this.#reader = reader;
  }

  dropBefore(offset: number): Promise<void> {
    // Chosen now, so that an offset beyond the end cannot take appends that are made while this waits.
    const first = this.#segments.findLast((segment) => segment.base <= offset);
    return this.#inTurn(async () => {
      if (first && this.#segments.indexOf(first) > 0) await this.#startAt(first);
    });
  }

  /** The meta file names the new start before anything goes, so a missing segment is always damage. */
  async #startAt(first: Segment): Promise<void> {
    // The latest records stand in for those that go. With `reached`, their loss cannot pass for a torn write.
    await inBackground(() => writeMeta(this.#directory, { ...first, reached: this.#writer.reached }));
    const dropped = this.#segments.splice(0, this.#segments.indexOf(first));
    // Reads under way need their files, and a file that stays open keeps its space.
    await this.#reader.close();
    await deleting(async () => {
      for (const { path } of dropped) await removeFile(path);
    });
  }
}
