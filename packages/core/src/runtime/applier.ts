import { runSlice, SLICE_MS, type Job } from '../job.ts';
import {
  emptyTables,
  Executor,
  type Execution,
  type ExecutorParts,
  type Thawed,
} from '../machine/executor.ts';
import { checkpointDefinition } from '../machine/running-machine.ts';
import { stateKindOf } from '../machine/state-kind.ts';
import type { Clock, Hash } from '../ports.ts';
import type { StoredEntry } from '../protocol/log.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import type { Entry } from '../wire/entry.ts';
import { MAX_ENTRIES_PER_MESSAGE } from '../wire/limits.ts';
import { CheckpointLoader } from './checkpoint-loader.ts';
import { CheckpointWriter } from './checkpoint-writer.ts';
import type { ChunkStore } from './chunk-store.ts';
import type { Journal } from './journal.ts';
import type { PageStore } from './page-store.ts';
import type { ReadQueue } from './read-queue.ts';

const READ_AHEAD_WEIGHT = 4 * 2 ** 20;
/** Only a few batches of reads are open at once, so no member is behind by the older ones. */
const KEPT_READING_SHARE = 7 / 8;
// Replicas must agree on where checkpoints fall, so changing one of these changes the stored format.
/** A checkpoint follows this many times its own cost in entries, which keeps its cost per operation constant. */
const LOG_PER_CHECKPOINT_COST = 8;
/** Each entry since the last checkpoint has a record in memory. */
const MAX_ENTRIES_PER_CHECKPOINT = 2 ** 17;
const NOTHING = { weight: 0, entries: 0, hasMigrated: false };

export interface ApplierListener {
  applied(execution: Execution, ms: number): void;
  checkpointed(manifest: Manifest): void;
  loaded(manifest: Manifest): void;
  checkpointDamaged(): void;
  /** There is more to do in a later turn. */
  wake(): void;
}

export interface ApplierParts extends ExecutorParts {
  readonly journal: Journal;
  readonly chunks: ChunkStore;
  readonly pages: PageStore;
  readonly reads: ReadQueue;
  readonly clock: Clock;
}

/** Keeps the machine's state: loads it, feeds it final entries and reads, and checkpoints it, all in short slices. */
export class Applier {
  position = 0;
  /** Undefined while a checkpoint is being loaded. */
  executor: Executor | undefined;
  private readonly parts: ApplierParts;
  private readonly listener: ApplierListener;
  private readonly wake: () => void;
  private loader: CheckpointLoader | undefined;
  private writer: CheckpointWriter | undefined;
  private sinceCheckpoint = { ...NOTHING };
  private checkpointCost = 0;
  /** In falling order, so that the next is last. Undefined while a read is under way. */
  private readAhead: { entries: Entry[] | undefined } = { entries: [] };
  private current: Job<void> | undefined;
  /** When the job in hand began, or the last one ended. */
  private markedAt = 0;
  /** How far a member half as fast would be behind through the latest reads. It counts with the next entry. */
  private readingMs = 0;
  private areLocalReadsNext = true;

  constructor(parts: ApplierParts, listener: ApplierListener) {
    this.parts = parts;
    this.listener = listener;
    this.wake = (): void => listener.wake();
    this.load(parts.journal.state.checkpoint?.manifest);
  }

  /** The chunks that no finished checkpoint may list yet. */
  get inUse(): Hash[] {
    return [...(this.writer?.inUse ?? []), ...(this.executor?.pages ?? [])];
  }

  /** Drops the state, and starts again from a stored checkpoint or from nothing. */
  load(manifest: Manifest | undefined): void {
    if (this.loader?.isEarly && this.loader.manifest.digest === manifest?.digest) this.loader.adopt();
    else this.restart(manifest, false);
  }

  /** For each change of the transfer. With no state to lose, it loads the chunks as they come. */
  follow(manifest: Manifest | undefined): void {
    const isEmpty = this.executor && this.position === 0 && !this.current;
    if (this.loader?.isEarly ?? (isEmpty && manifest)) this.restart(manifest, true);
  }

  stop(): void {
    this.writer?.cancel();
    this.loader?.cancel();
    this.executor = this.loader = this.writer = this.current = this.parts.pages.awaited = undefined;
    this.readAhead = { entries: [] };
  }

  runUpTo(final: number): void {
    this.runLoader();
    this.applyUpTo(final);
    this.runWriter();
  }

  private restart(manifest: Manifest | undefined, isEarly: boolean): void {
    const { chunks, crypto } = this.parts;
    const tables = emptyTables(this.parts);
    const { wake } = this;
    const kind = stateKindOf({ ...this.parts, machine: checkpointDefinition(this.parts.machine, manifest) });
    this.stop();
    this.position = 0;
    this.sinceCheckpoint = { ...NOTHING };
    this.checkpointCost = manifest?.cost ?? 0;
    if (manifest)
      this.loader = new CheckpointLoader(manifest, { chunks, crypto, kind, tables, wake }, isEarly);
    else this.begin({ at: undefined, ...tables, state: kind.initial() });
  }

  private begin(thawed: Thawed): void {
    this.executor = new Executor(thawed, this.parts);
    this.position = thawed.at?.position ?? 0;
  }

  private runLoader(): void {
    const ended = this.loader && runSlice(this.loader.job, this.parts.clock, this.wake);
    if (!ended) return;
    this.loader = undefined;
    if (!ended.value) return this.listener.checkpointDamaged();
    this.begin(ended.value);
    this.listener.loaded(ended.value.at!);
  }

  private runWriter(): void {
    const ended = this.writer && runSlice(this.writer.job, this.parts.clock, this.wake);
    if (!ended) return;
    this.writer = undefined;
    this.checkpointCost = ended.value.cost;
    this.listener.checkpointed(ended.value);
    this.wake();
  }

  private applyUpTo(final: number): void {
    const { clock } = this.parts;
    const sliceEnds = clock.monotonic() + SLICE_MS;
    while (this.executor && (this.current ??= this.nextJob(this.executor, final))) {
      if (clock.monotonic() >= sliceEnds) return this.wake();
      const step = this.current.next();
      if (step.done) this.current = undefined;
      else if (step.value === 'waiting') return;
    }
  }

  private nextJob(executor: Executor, final: number): Job<void> | undefined {
    const { reads } = this.parts;
    const mayApply = this.checkpointIfDue(executor) && this.position < final;
    const batch = reads.nextBatch(executor, this.position);
    if (batch) return this.read(batch);
    // Local reads and entries take turns, so that neither can starve the other.
    const local = (this.areLocalReadsNext || !mayApply) && reads.dueLocally(executor, this.position);
    this.areLocalReadsNext = !local;
    if (local) return local;
    const entry = mayApply ? this.nextEntry(final) : undefined;
    return entry && this.apply(executor, entry);
  }

  private *read(batch: Job<void>): Job<void> {
    this.endIdling();
    yield* batch;
    this.readingMs = this.readingMs * KEPT_READING_SHARE + this.mark();
  }

  private *apply(executor: Executor, entry: Entry): Job<void> {
    this.endIdling();
    const execution = yield* executor.execute(entry);
    this.position++;
    this.sinceCheckpoint.entries++;
    this.sinceCheckpoint.weight += entry.weight;
    this.sinceCheckpoint.hasMigrated ||= execution.ranMigration;
    // Waits for the disk count too: every member has the same pages to read.
    const ms = this.readingMs + this.mark();
    this.readingMs = 0;
    this.listener.applied(execution, ms);
  }

  private endIdling(): void {
    this.readingMs = Math.max(0, this.readingMs - this.mark());
  }

  /** Gives the time since the last mark. */
  private mark(): number {
    const before = this.markedAt;
    return (this.markedAt = this.parts.clock.monotonic()) - before;
  }

  /** Says whether applying may go on. It may not while the verdict hangs on the last checkpoint's unfinished cost. */
  private checkpointIfDue(executor: Executor): boolean {
    const { roster, journal } = this.parts;
    // The entry that ends an epoch must stay in the log, since a view change may have to vote on it again.
    if (journal.state.log.at(this.position)?.changing) return true;
    const { weight, entries, hasMigrated } = this.sinceCheckpoint;
    const cost = this.writer?.cost ?? this.checkpointCost;
    const interval = Math.max(roster.cluster.checkpointBytes, LOG_PER_CHECKPOINT_COST * cost);
    const isFull = Math.max(weight, executor.freedBytes) >= interval || entries >= MAX_ENTRIES_PER_CHECKPOINT;
    // One follows each migration, so that the old code, or a "migrate" that failed, can soon be replaced.
    if (!(isFull || hasMigrated) || executor.machine.began === undefined) return true;
    if (this.writer) return false;
    this.writer = new CheckpointWriter(executor.freeze(this.wake, hasMigrated), this.parts, this.wake);
    this.sinceCheckpoint = { ...NOTHING };
    return true;
  }

  private nextEntry(final: number): Entry | undefined {
    const { cache, state } = this.parts.journal;
    const { readAhead } = this;
    const next = state.log.at(this.position + 1);
    if (!readAhead.entries) return undefined;
    const entry = readAhead.entries.pop() ?? next?.cached;
    if (entry) return entry;
    const wanted: StoredEntry[] = [];
    const last = Math.min(final, this.position + MAX_ENTRIES_PER_MESSAGE);
    for (
      let stored = next, weight = 0;
      stored && !stored.isDamaged && stored.position <= last && weight < READ_AHEAD_WEIGHT;
    ) {
      wanted.push(stored);
      weight += stored.weight;
      stored = state.log.at(stored.position + 1);
    }
    if (wanted.length === 0) return undefined;
    readAhead.entries = undefined;
    cache.load(wanted, (entries) => {
      readAhead.entries = entries.reverse();
      this.wake();
    });
    return undefined;
  }
}
