import { XPaxosError } from '../errors.ts';
import type { Frozen } from '../machine/executor.ts';
import type { Crypto, Hash } from '../ports.ts';
import { makeManifest, MAX_CHUNKS, pageList, PAGES_PER_LIST, type Manifest } from '../wire/checkpoint.ts';
import { encode, inLists } from '../wire/codec.ts';
import type { ChunkStore } from './chunk-store.ts';
import type { PageStore } from './page-store.ts';
import type { Job } from '../job.ts';

const MAX_CHUNKS_IN_FLIGHT = 2;
/** Listing a page, and sparing it in sweeps, is about as much work as writing this many bytes. */
const COST_PER_PAGE = 256;

export interface WriterParts {
  readonly chunks: ChunkStore;
  readonly pages: PageStore;
  readonly crypto: Crypto;
}

/** Stores one frozen state as chunks, while the replica goes on applying entries. */
export class CheckpointWriter {
  readonly job: Job<Manifest>;
  private readonly hashes: Hash[] = [];
  private readonly frozen: Frozen;
  private readonly parts: WriterParts;
  private readonly wake: () => void;
  private tableBytes = 0;
  private inFlight = 0;
  private failure: XPaxosError | undefined;

  constructor(frozen: Frozen, parts: WriterParts, wake: () => void) {
    this.frozen = frozen;
    this.parts = parts;
    this.wake = wake;
    this.job = this.write();
  }

  /** So far. It never falls. */
  get cost(): number {
    return COST_PER_PAGE * this.frozen.pages.length + this.tableBytes + this.frozen.state.cost;
  }

  /** The chunks that it relies on so far. */
  get inUse(): Hash[] {
    return [...this.hashes, ...this.frozen.pages];
  }

  cancel(): void {
    this.frozen.state.cancel();
  }

  private *write(): Job<Manifest> {
    const { pages, sessions, ids, state, at } = this.frozen;
    const lists = inLists(pages, PAGES_PER_LIST).map((list) => encode(pageList, list));
    const listChunks = yield* this.putTable(lists);
    lists.forEach((list, index) => this.parts.chunks.learn(this.hashes[index]!, list));
    const sessionChunks = yield* this.putTable(sessions);
    const idChunks = yield* this.putTable(ids);
    for (let step; (step = state.step()) !== 'done';) {
      if (typeof step === 'string') yield step === 'pending' ? 'busy' : 'waiting';
      else yield* this.put(step);
    }
    yield* this.drainTo(0);
    yield* this.parts.pages.flush();
    const counts = { listChunks, sessionChunks, idChunks };
    return makeManifest(this.parts.crypto, { ...at, cost: this.cost, ...counts, chunks: this.hashes });
  }

  /** Gives the number of its chunks. */
  private *putTable(table: Iterable<Uint8Array>): Job<number> {
    const before = this.hashes.length;
    for (const chunk of table) {
      this.tableBytes += chunk.length;
      yield* this.put(chunk);
    }
    return this.hashes.length - before;
  }

  private *put(chunk: Uint8Array): Job<void> {
    if (this.hashes.length === MAX_CHUNKS) {
      throw new XPaxosError(
        'TOO_LARGE',
        `The state needs more than ${MAX_CHUNKS} chunks of 1 MiB. Split it over several clusters.`,
      );
    }
    const hash = this.parts.crypto.hash(chunk);
    this.hashes.push(hash);
    this.inFlight++;
    this.parts.chunks.put(hash, chunk, (error) => {
      this.inFlight--;
      this.failure ??= error;
      this.wake();
    });
    yield 'busy';
    yield* this.drainTo(MAX_CHUNKS_IN_FLIGHT - 1);
  }

  private *drainTo(inFlight: number): Job<void> {
    while (this.inFlight > inFlight && !this.failure) yield 'waiting';
    if (this.failure) throw this.failure;
  }
}
