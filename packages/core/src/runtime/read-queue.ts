import type { Job } from '../job.ts';
import type { Caller } from '../machine/define-machine.ts';
import type { Answers, Executor } from '../machine/executor.ts';
import type { Clock } from '../ports.ts';
import type { ReadBatch } from '../protocol/reads.ts';
import { Roll } from '../roll.ts';

/** A query of the application that embeds this replica. */
export interface LocalQuery {
  readonly operation: Uint8Array;
  readonly caller: Caller;
  /** It waits until this much is applied. */
  readonly after: number;
  /** The result is good only during the call. */
  done(result: Uint8Array, position: number): void;
}

interface Waiting {
  readonly query: LocalQuery;
  readonly leave: () => boolean;
}

/** The reads that wait for a gap between two entries. */
export class ReadQueue {
  /** Whether the state may be shown to the application. */
  isSound: () => boolean = () => true;
  onAnswered: (batch: ReadBatch, answers: Answers) => void = () => undefined;
  private readonly clock: Clock;
  private readonly local = new Roll<Waiting>();
  /** In order of position. */
  private batches: ReadBatch[] = [];

  constructor(clock: Clock) {
    this.clock = clock;
  }

  add(batch: ReadBatch): void {
    if (this.batches[0]?.view !== batch.view) this.batches = [];
    this.batches.push(batch);
  }

  dropBatches(): void {
    this.batches = [];
  }

  /** Returns a function that takes it back. */
  addLocal(query: LocalQuery): () => void {
    const leave: Waiting['leave'] = this.local.add({ query, leave: () => leave() });
    return leave;
  }

  /** What must run before the entry that follows `position`. */
  nextBatch(executor: Executor, position: number): Job<void> | undefined {
    while (this.batches[0] && this.batches[0].position < position) this.batches.shift();
    return this.batches[0]?.position === position ? this.answer(executor, this.batches.shift()!) : undefined;
  }

  dueLocally(executor: Executor, position: number): Job<void> | undefined {
    if (this.local.isEmpty || !this.isSound()) return undefined;
    const due = this.local.all().filter(({ query }) => query.after <= position);
    return due.length > 0 ? this.answerLocally(executor, due, position) : undefined;
  }

  private *answer(executor: Executor, batch: ReadBatch): Job<void> {
    this.onAnswered(batch, yield* executor.read(batch.requests, batch.time));
  }

  /** A query stays on the roll until it is answered, in case the state is replaced meanwhile. */
  private *answerLocally(executor: Executor, due: readonly Waiting[], position: number): Job<void> {
    for (const { query, leave } of due) {
      const { results } = yield* executor.query(query.operation, 1, this.clock.now(), query.caller);
      if (leave()) query.done(results, position);
      yield 'busy';
    }
  }
}
