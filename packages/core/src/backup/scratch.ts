import type { Callback, ChunkPart, Clock, Done, Hash } from '../ports.ts';
import type { ChunkStorage } from '../runtime/chunk-store.ts';
import type { ChunkSource } from './copy.ts';
import { settled } from './task.ts';

export type Scratch = Omit<ChunkStorage, 'keepChunks'>;

/** For the pages that the entries since one checkpoint fill. */
export function memoryScratch(clock: Clock): Scratch {
  const chunks = new Map<Hash, Uint8Array>();
  const partOf = ({ hash, offset, length }: ChunkPart): Uint8Array | undefined =>
    chunks.get(hash)?.subarray(offset, offset + length);
  return {
    putChunk(hash, chunk, done) {
      chunks.set(hash, chunk);
      clock.defer(() => done(undefined));
    },
    getChunk: (hash, done) => clock.defer(() => done(chunks.get(hash))),
    getChunkParts: (parts, done) => clock.defer(() => done(parts.map(partOf))),
  };
}

/** The chunks of a copy, with new ones kept elsewhere so that the copy stays as it is. */
export class Overlay implements ChunkStorage {
  readonly written = new Set<Hash>();
  private readonly base: ChunkSource;
  private readonly scratch: Scratch;

  constructor(base: ChunkSource, scratch: Scratch) {
    this.base = base;
    this.scratch = scratch;
  }

  putChunk(hash: Hash, chunk: Uint8Array, done: Done): void {
    this.scratch.putChunk(hash, chunk, (error) => {
      if (!error) this.written.add(hash);
      done(error);
    });
  }

  getChunk(hash: Hash, done: Callback<Uint8Array | undefined>): void {
    (this.written.has(hash) ? this.scratch : this.base).getChunk(hash, done);
  }

  getChunkParts(parts: readonly ChunkPart[], done: Callback<(Uint8Array | undefined)[]>): void {
    const isNew = parts.map(({ hash }) => this.written.has(hash));
    const read = (source: ChunkSource, wanted: boolean): Promise<(Uint8Array | undefined)[]> =>
      settled((given) =>
        source.getChunkParts(
          parts.filter((_, at) => isNew[at] === wanted),
          given,
        ),
      );
    Promise.all([read(this.scratch, true), read(this.base, false)]).then(([added, old]) => {
      const next = { added: 0, old: 0 };
      done(isNew.map((each) => (each ? added[next.added++] : old[next.old++])));
    }, done);
  }

  keepChunks(_: ReadonlySet<Hash>, done: Done): void {
    done(undefined);
  }
}
