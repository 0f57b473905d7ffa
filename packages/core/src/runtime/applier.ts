import { Executor, type Execution, type ExecutorParts, type Thawed, type Work } from '../machine/executor.ts';
import { SessionTable } from '../machine/sessions.ts';
import type { StateKind } from '../machine/state/held-state.ts';
import { stateKindOf } from '../machine/state-kind.ts';
import type { Clock, Hash } from '../ports.ts';
import type { StoredEntry } from '../protocol/log.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import type { Entry } from '../wire/entry.ts';
import { MAX_ENTRIES_PER_MESSAGE } from '../wire/limits.ts';
import { CheckpointLoader } from './checkpoint-loader.ts';
import { CheckpointWriter } from './checkpoint-writer.ts';
import { runSlice, SLICE_MS } from './job.ts';
import type { Journal } from './journal.ts';

const READ_AHEAD_WEIGHT = 4 * 2 ** 20;
// Replicas must agree on where checkpoints fall, so changing one of these changes the stored format.
/** A checkpoint follows this many times its own cost in entries, which keeps its cost per operation constant. */
const LOG_PER_CHECKPOINT_COST = 8;
/** Each entry since the last checkpoint has a record in memory. */
const MAX_ENTRIES_PER_CHECKPOINT = 2 ** 17;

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
  readonly clock: Clock;
}

/** Keeps the machine's state: loads it, feeds it final entries and checkpoints it, all in short slices. */
export class Applier {
  position = 0;
  private readonly parts: ApplierParts;
  private readonly listener: ApplierListener;
  private readonly wake: () => void;
  private readonly kind: StateKind;
  private executor: Executor | undefined;
  private loader: CheckpointLoader | undefined;
  private writer: CheckpointWriter | undefined;
  private sinceCheckpoint = { weight: 0, entries: 0 };
  private checkpointCost = 0;
  /** In falling order, so that the next is last. Undefined while a read is under way. */
  private readAhead: { entries: Entry[] | undefined } = { entries: [] };
  private current: { readonly work: Work<Execution>; ms: number } | undefined;

  constructor(parts: ApplierParts, listener: ApplierListener) {
    this.parts = parts;
    this.listener = listener;
    this.wake = (): void => listener.wake();
    this.kind = stateKindOf(parts.machine);
    this.load(parts.journal.state.checkpoint?.manifest);
  }

  /** Of the checkpoint being written. */
  get openChunks(): readonly Hash[] {
    return this.writer?.chunks ?? [];
  }

  /** Drops the state, and starts again from a stored checkpoint or from nothing. */
  load(manifest: Manifest | undefined): void {
    const { roster, crypto, journal } = this.parts;
    const { windowBytes } = roster.cluster;
    const { kind, wake } = this;
    this.stop();
    this.position = 0;
    this.sinceCheckpoint = { weight: 0, entries: 0 };
    this.checkpointCost = manifest?.cost ?? 0;
    if (manifest)
      this.loader = new CheckpointLoader(manifest, {
        storage: journal.storage,
        crypto,
        kind,
        windowBytes,
        wake,
      });
    else this.begin({ at: undefined, sessions: new SessionTable(windowBytes), state: kind.initial() });
  }

  stop(): void {
    this.writer?.cancel();
    this.loader?.cancel();
    this.executor = this.loader = this.writer = this.current = undefined;
    this.readAhead = { entries: [] };
  }

  runUpTo(final: number): void {
    this.runLoader();
    this.applyUpTo(final);
    this.runWriter();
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
    let now = clock.monotonic();
    const sliceEnds = now + SLICE_MS;
    while (this.executor && (this.current ?? this.checkpointIfDue(this.executor)) && this.position < final) {
      if (now >= sliceEnds) return this.wake();
      const entry = this.current ? undefined : this.nextEntry(final);
      const current = (this.current ??= entry && { work: this.executor.execute(entry), ms: 0 });
      if (!current) return;
      const step = current.work.next();
      const before = now;
      now = clock.monotonic();
      current.ms += now - before;
      if (!step.done) continue;
      this.current = undefined;
      this.position++;
      this.sinceCheckpoint.entries++;
      this.sinceCheckpoint.weight += step.value.entry.weight;
      this.listener.applied(step.value, current.ms);
    }
  }

  /** Says whether applying may go on. It may not while the verdict hangs on the last checkpoint's unfinished cost. */
  private checkpointIfDue(executor: Executor): boolean {
    const { roster, crypto, journal } = this.parts;
    const { weight, entries } = this.sinceCheckpoint;
    const cost = this.writer?.cost ?? this.checkpointCost;
    const interval = Math.max(roster.cluster.checkpointBytes, LOG_PER_CHECKPOINT_COST * cost);
    if (weight < interval && entries < MAX_ENTRIES_PER_CHECKPOINT) return true;
    if (this.writer) return false;
    this.writer = new CheckpointWriter(executor.freeze(this.wake), journal.storage, crypto, this.wake);
    this.sinceCheckpoint = { weight: 0, entries: 0 };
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
