import { XPaxosError } from '../errors.ts';
import type { Job } from '../job.ts';
import type { Tables, Thawed } from '../machine/executor.ts';
import type { Restoration, StateKind } from '../machine/state/held-state.ts';
import type { Crypto } from '../ports.ts';
import { CHECKPOINT_VERSION, type Manifest } from '../wire/checkpoint.ts';
import type { ChunkStore } from './chunk-store.ts';

const CHUNKS_READ_AHEAD = 8;

export interface LoaderParts {
  readonly chunks: ChunkStore;
  readonly crypto: Crypto;
  readonly kind: StateKind;
  /** Empty ones, to be filled. */
  readonly tables: Tables;
  readonly wake: () => void;
}

/** Builds the tables and the machine's state from stored chunks. The job gives undefined if one is damaged. */
export class CheckpointLoader {
  readonly job: Job<Thawed | undefined>;
  readonly manifest: Manifest;
  /** Its chunks are still being transferred. */
  isEarly: boolean;
  private readonly parts: LoaderParts;
  /** The chunks that were read ahead, by their place in the manifest. */
  private readonly arrived = new Map<number, Uint8Array | XPaxosError | undefined>();
  private next = 0;
  private restoration: Restoration | undefined;

  constructor(manifest: Manifest, parts: LoaderParts, isEarly: boolean) {
    if (manifest.version !== CHECKPOINT_VERSION) {
      throw new XPaxosError(
        'UNSUPPORTED_VERSION',
        `The checkpoint has format ${manifest.version}, and this release reads ${CHECKPOINT_VERSION}. Upgrade xpaxos.`,
      );
    }
    this.manifest = manifest;
    this.isEarly = isEarly;
    this.parts = parts;
    this.job = this.load();
  }

  /** The transfer has ended, so what is not on disk now is damaged. */
  adopt(): void {
    const { chunks } = this.parts;
    this.isEarly = false;
    for (const { hash, done } of chunks.stopAwaiting()) chunks.get(hash, done);
  }

  cancel(): void {
    this.restoration?.cancel();
    this.parts.chunks.stopAwaiting();
  }

  private *load(): Job<Thawed | undefined> {
    const { manifest } = this;
    const { chunks, crypto, kind, tables, wake } = this.parts;
    for (let index = 0; index < CHUNKS_READ_AHEAD; index++) this.read(index);
    const { listChunks, sessionChunks, idChunks } = manifest;
    for (let index = 0; index < listChunks + sessionChunks + idChunks; index++) {
      const chunk = yield* this.take();
      if (!chunk) return undefined;
      if (index < listChunks) chunks.learn(manifest.chunks[index]!, chunk);
      else if (index < listChunks + sessionChunks) tables.sessions.restore(chunk, crypto);
      else tables.ids.restore(chunk);
    }
    const restoration = (this.restoration = kind.restore(wake));
    for (;;) {
      const step = restoration.step();
      if (typeof step !== 'string') {
        while (this.isEarly) yield 'waiting';
        chunks.trust(manifest);
        return { at: manifest, ...tables, state: step };
      }
      if (step !== 'hungry') yield step === 'pending' ? 'busy' : 'waiting';
      else if (this.next === manifest.chunks.length) restoration.feed(undefined);
      else {
        const chunk = yield* this.take();
        if (!chunk) {
          this.cancel();
          return undefined;
        }
        restoration.feed(chunk);
      }
    }
  }

  private *take(): Job<Uint8Array | undefined> {
    const index = this.next;
    while (!this.arrived.has(index)) yield 'waiting';
    const chunk = this.arrived.get(index);
    // Until the transfer has ended, damage is its to mend.
    while (!chunk && this.isEarly) yield 'waiting';
    if (chunk instanceof XPaxosError) throw chunk;
    this.arrived.delete(index);
    this.next++;
    this.read(index + CHUNKS_READ_AHEAD);
    return chunk;
  }

  private read(index: number): void {
    const { chunks, wake } = this.parts;
    const hash = this.manifest.chunks[index];
    if (hash === undefined) return;
    chunks[this.isEarly ? 'await' : 'get'](hash, (chunk) => {
      this.arrived.set(index, chunk);
      wake();
    });
  }
}
