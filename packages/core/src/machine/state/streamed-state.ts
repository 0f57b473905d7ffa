import { invariant, XPaxosError } from '../../errors.ts';
import {
  CHUNK_BYTES,
  type HeldState,
  type Restoration,
  type Snapshot,
  type StateKind,
} from './held-state.ts';

/** A machine with its own storage. Its commands are as atomic as it makes them. */
export interface StreamedDefinition<State> {
  readonly initial: () => State;
  /** Must capture its view of the state before it first awaits or yields. It may reuse a yielded buffer. */
  readonly snapshot: (state: State) => AsyncIterable<Uint8Array>;
  /** Gets the same bytes, cut differently. */
  readonly restore: (chunks: AsyncIterable<Uint8Array>) => State | Promise<State>;
}

export function streamedState<State>(definition: StreamedDefinition<State>): StateKind {
  const hold = (state: State): HeldState => ({
    command: (action) => action(state),
    query: (action) => action(state),
    snapshot: (wake) => new StreamedSnapshot(() => definition.snapshot(state), wake),
  });
  return {
    initial: () => hold(definition.initial()),
    migrate: (older, convert) => hold(older.query(convert) as State),
    restore: (wake) =>
      new StreamedRestoration(async (chunks) => hold(await definition.restore(chunks)), wake),
  };
}

const NO_BYTES = new Uint8Array();

class StreamedSnapshot implements Snapshot {
  cost = 0;
  private readonly wake: () => void;
  private iterator: AsyncIterator<Uint8Array> | undefined;
  private status: 'ready' | 'pulling' | 'ended' | 'cancelled' = 'ready';
  private failure: { error: unknown } | undefined;
  /** What is left of the machine's last piece. It is not asked for another until this has been copied. */
  private piece: Uint8Array = NO_BYTES;
  private chunk: Uint8Array | undefined;
  private filled = 0;

  constructor(open: () => AsyncIterable<Uint8Array>, wake: () => void) {
    this.wake = wake;
    try {
      this.iterator = iteratorOf(open());
      void this.pull();
    } catch (error) {
      this.failure = { error };
    }
  }

  step(): Uint8Array | 'waiting' | 'done' {
    invariant(this.status !== 'cancelled', 'a cancelled snapshot was stepped');
    if (this.failure) throw this.failure.error;
    this.copyPiece();
    if (this.filled === CHUNK_BYTES) return this.takeChunk();
    if (this.status === 'ended') return this.filled > 0 ? this.takeChunk() : 'done';
    if (this.status === 'ready') void this.pull();
    return 'waiting';
  }

  cancel(): void {
    this.status = 'cancelled';
    this.piece = NO_BYTES;
    void this.close();
  }

  private async pull(): Promise<void> {
    this.status = 'pulling';
    let isEnd = false;
    try {
      // The promise also turns a throw from `next` into a rejection, so that `wake` never runs within a step.
      const next = await new Promise<IteratorResult<unknown>>((resolve) => resolve(this.iterator!.next()));
      if (next.done) isEnd = true;
      else this.piece = bytesOf(next.value);
    } catch (error) {
      this.failure = { error };
      void this.close();
    }
    if ((this.status as string) === 'cancelled') return;
    if (isEnd) this.iterator = undefined;
    this.status = isEnd ? 'ended' : 'ready';
    this.wake();
  }

  private async close(): Promise<void> {
    const { iterator } = this;
    this.iterator = undefined;
    try {
      await iterator?.return?.();
    } catch {
      // The snapshot has failed or been given up already.
    }
  }

  private copyPiece(): void {
    const length = Math.min(this.piece.length, CHUNK_BYTES - this.filled);
    if (length === 0) return;
    (this.chunk ??= new Uint8Array(CHUNK_BYTES)).set(this.piece.subarray(0, length), this.filled);
    this.piece = this.piece.subarray(length);
    this.filled += length;
    this.cost += length;
  }

  private takeChunk(): Uint8Array {
    const chunk = this.filled === CHUNK_BYTES ? this.chunk! : this.chunk!.slice(0, this.filled);
    this.chunk = undefined;
    this.filled = 0;
    return chunk;
  }
}

function iteratorOf(pieces: AsyncIterable<Uint8Array>): AsyncIterator<Uint8Array> {
  if (Symbol.asyncIterator in Object(pieces)) return pieces[Symbol.asyncIterator]();
  throw new XPaxosError(
    'MACHINE_FAILED',
    'The "snapshot" of the machine gave no async iterable. Write it as an async generator.',
  );
}

function bytesOf(piece: unknown): Uint8Array {
  if (piece instanceof Uint8Array) return piece;
  throw new XPaxosError(
    'MACHINE_FAILED',
    'The "snapshot" of the machine yielded something other than a Uint8Array. Encode it first.',
  );
}

interface Request {
  readonly resolve: (result: IteratorResult<Uint8Array, undefined>) => void;
  readonly reject: (error: unknown) => void;
}

class StreamedRestoration implements Restoration {
  private readonly wake: () => void;
  /** The machine's calls of `next` that have no answer yet. */
  private readonly requests: Request[] = [];
  private isFed = false;
  private isCancelled = false;
  private outcome: { held: HeldState } | { error: unknown } | undefined;

  constructor(restore: (chunks: AsyncIterable<Uint8Array>) => Promise<HeldState>, wake: () => void) {
    this.wake = wake;
    const chunks: AsyncIterableIterator<Uint8Array, undefined> = {
      [Symbol.asyncIterator]: () => chunks,
      next: () => this.request(),
    };
    restore(chunks).then(
      (held) => this.end({ held }),
      (error: unknown) => this.end({ error }),
    );
  }

  feed(chunk: Uint8Array | undefined): void {
    if (chunk) {
      // The machine may keep or change what it gets, while the caller may still store or serve the chunk.
      this.requests.shift()?.resolve({ value: new Uint8Array(chunk), done: false });
      return;
    }
    this.isFed = true;
    for (const { resolve } of this.requests.splice(0)) resolve({ value: undefined, done: true });
  }

  step(): HeldState | 'waiting' | 'hungry' {
    invariant(!this.isCancelled, 'a cancelled restoration was stepped');
    const { outcome } = this;
    if (!outcome) return this.requests.length > 0 ? 'hungry' : 'waiting';
    if ('error' in outcome) throw outcome.error;
    // A machine may know its own end and not read on. The caller still gets to see every chunk through.
    return this.isFed ? outcome.held : 'hungry';
  }

  cancel(): void {
    this.isCancelled = true;
    for (const { reject } of this.requests.splice(0)) reject(givenUp());
  }

  private request(): Promise<IteratorResult<Uint8Array, undefined>> {
    const answer = new Promise<IteratorResult<Uint8Array, undefined>>((resolve, reject) => {
      if (this.isFed) resolve({ value: undefined, done: true });
      else if (this.isCancelled) reject(givenUp());
      else this.requests.push({ resolve, reject });
    });
    // A machine that reads ahead may never await this. And its first call comes within the constructor.
    answer.catch(() => undefined);
    void Promise.resolve().then(() => this.notify());
    return answer;
  }

  private end(outcome: { held: HeldState } | { error: unknown }): void {
    this.outcome = outcome;
    this.notify();
  }

  private notify(): void {
    if (!this.isCancelled) this.wake();
  }
}

/** A plain end of the chunks would let the machine take a part of a snapshot for the whole. */
function givenUp(): XPaxosError {
  return new XPaxosError(
    'ABORTED',
    'The restore was given up. Discard what it has built; another may follow.',
  );
}
