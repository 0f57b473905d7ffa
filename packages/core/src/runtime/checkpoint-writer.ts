import { XPaxosError } from '../errors.ts';
import type { Frozen } from '../machine/executor.ts';
import type { Crypto, Hash, Storage } from '../ports.ts';
import { makeManifest, MAX_CHUNKS, type Manifest } from '../wire/checkpoint.ts';
import type { Job } from './job.ts';

const MAX_CHUNKS_IN_FLIGHT = 2;

/** Stores one frozen state as chunks, while the replica goes on applying entries. */
export class CheckpointWriter {
  readonly job: Job<Manifest>;
  readonly chunks: Hash[] = [];
  private readonly frozen: Frozen;
  private readonly storage: Storage;
  private readonly crypto: Crypto;
  private readonly wake: () => void;
  private sessionBytes = 0;
  private inFlight = 0;
  private failure: XPaxosError | undefined;

  constructor(frozen: Frozen, storage: Storage, crypto: Crypto, wake: () => void) {
    this.frozen = frozen;
    this.storage = storage;
    this.crypto = crypto;
    this.wake = wake;
    this.job = this.write();
  }

  /** So far. It never falls. */
  get cost(): number {
    return this.sessionBytes + this.frozen.state.cost;
  }

  cancel(): void {
    this.frozen.state.cancel();
  }

  private *write(): Job<Manifest> {
    const { sessions, state, at } = this.frozen;
    for (const chunk of sessions) {
      this.sessionBytes += chunk.length;
      yield* this.put(chunk);
    }
    const sessionChunks = this.chunks.length;
    for (let step; (step = state.step()) !== 'done';) {
      if (typeof step === 'string') yield step === 'pending' ? 'busy' : 'waiting';
      else yield* this.put(step);
    }
    yield* this.drainTo(0);
    return makeManifest(this.crypto, { ...at, cost: this.cost, sessionChunks, chunks: this.chunks });
  }

  private *put(chunk: Uint8Array): Job<void> {
    if (this.chunks.length === MAX_CHUNKS) {
      throw new XPaxosError(
        'TOO_LARGE',
        `The state needs more than ${MAX_CHUNKS} chunks of 1 MiB. Split it over several clusters.`,
      );
    }
    const hash = this.crypto.hash(chunk);
    this.chunks.push(hash);
    this.inFlight++;
    this.storage.putChunk(hash, chunk, (error) => {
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
