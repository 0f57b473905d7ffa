import { XPaxosError } from '../errors.ts';
import type { Thawed } from '../machine/executor.ts';
import { SessionTable } from '../machine/sessions.ts';
import type { Restoration, StateKind } from '../machine/state/held-state.ts';
import type { Callback, Crypto, Hash, Storage } from '../ports.ts';
import { CHECKPOINT_VERSION, type Manifest } from '../wire/checkpoint.ts';
import type { Job } from './job.ts';

const CHUNKS_READ_AHEAD = 8;

/** Gives undefined for a chunk that is missing, unreadable or not what its hash says. */
export function readChunk(
  storage: Storage,
  crypto: Crypto,
  hash: Hash,
  done: Callback<Uint8Array | undefined>,
): void {
  storage.getChunk(hash, (chunk) =>
    done(chunk instanceof Uint8Array && crypto.hash(chunk) !== hash ? undefined : chunk),
  );
}

export interface LoaderParts {
  readonly storage: Storage;
  readonly crypto: Crypto;
  readonly kind: StateKind;
  readonly windowBytes: number;
  readonly wake: () => void;
}

/** Builds the session table and the machine's state from stored chunks. The job gives undefined if one is damaged. */
export class CheckpointLoader {
  readonly job: Job<Thawed | undefined>;
  private readonly manifest: Manifest;
  private readonly parts: LoaderParts;
  /** The chunks that were read ahead, by their place in the manifest. */
  private readonly arrived = new Map<number, Uint8Array | XPaxosError | undefined>();
  private next = 0;
  private restoration: Restoration | undefined;

  constructor(manifest: Manifest, parts: LoaderParts) {
    if (manifest.version !== CHECKPOINT_VERSION) {
      throw new XPaxosError(
        'UNSUPPORTED_VERSION',
        `The checkpoint has format ${manifest.version}, and this release reads ${CHECKPOINT_VERSION}. Upgrade xpaxos.`,
      );
    }
    this.manifest = manifest;
    this.parts = parts;
    this.job = this.load();
  }

  cancel(): void {
    this.restoration?.cancel();
  }

  private *load(): Job<Thawed | undefined> {
    const { manifest } = this;
    const { crypto, kind, wake, windowBytes } = this.parts;
    for (let index = 0; index < CHUNKS_READ_AHEAD; index++) this.read(index);
    const sessions = new SessionTable(windowBytes);
    while (this.next < manifest.sessionChunks) {
      const chunk = yield* this.take();
      if (!chunk) return undefined;
      sessions.restore(chunk, crypto);
    }
    const restoration = (this.restoration = kind.restore(wake));
    for (;;) {
      const step = restoration.step();
      if (typeof step !== 'string') return { at: manifest, sessions, state: step };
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
    if (chunk instanceof XPaxosError) throw chunk;
    this.arrived.delete(index);
    this.next++;
    this.read(index + CHUNKS_READ_AHEAD);
    return chunk;
  }

  private read(index: number): void {
    const { storage, crypto, wake } = this.parts;
    const hash = this.manifest.chunks[index];
    if (hash === undefined) return;
    readChunk(storage, crypto, hash, (chunk) => {
      this.arrived.set(index, chunk);
      wake();
    });
  }
}
