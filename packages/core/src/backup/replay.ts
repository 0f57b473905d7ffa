import { XPaxosError } from '../errors.ts';
import { runSlice, SLICE_MS, type Job } from '../job.ts';
import { defineMachine, type AnyMachine, type MachineDefinition } from '../machine/define-machine.ts';
import { emptyTables, Executor, type ExecutorParts } from '../machine/executor.ts';
import { pageBytesOf } from '../machine/pages.ts';
import { checkpointDefinition } from '../machine/running-machine.ts';
import { stateKindOf } from '../machine/state-kind.ts';
import { CheckpointLoader } from '../runtime/checkpoint-loader.ts';
import { CheckpointWriter } from '../runtime/checkpoint-writer.ts';
import { ChunkStore } from '../runtime/chunk-store.ts';
import { PageStore } from '../runtime/page-store.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import { damaged, damagedChunk, type LinkedCopy } from './copy.ts';
import { Overlay, type Scratch } from './scratch.ts';
import { report, stopIfAborted, type Task } from './task.ts';

export interface ReplayOptions extends Task {
  readonly machine: AnyMachine;
  readonly scratch: Scratch;
  readonly acceptNewResults?: boolean;
}

/** Brings a copy to life offline: loads its checkpoint, and runs its entries as its own cluster did. */
export class Replay {
  readonly chunks: Overlay;
  /** The indexes that a log holds, once it has run. */
  records: { readonly first: number; readonly last: number } | undefined;
  /** Of a log: the last record that is known to be final. */
  lastFinalIndex = 0;
  private readonly copy: LinkedCopy;
  private readonly options: ReplayOptions;
  readonly parts: ExecutorParts & { readonly chunks: ChunkStore; readonly pages: PageStore };
  private failure: XPaxosError | undefined;
  private resume: (() => void) | undefined;
  private isWoken = false;
  private pausedAt = 0;

  constructor(copy: LinkedCopy, options: ReplayOptions) {
    const { roster, crypto } = copy.verifier;
    const machine = defineMachine(options.machine as MachineDefinition<unknown, object, object>);
    if (machine.name !== copy.machine) {
      throw new XPaxosError(
        'MACHINE_MISMATCH',
        `${copy.name} holds the machine ${JSON.stringify(copy.machine)}, not ${JSON.stringify(machine.name)}. Give the machine that the cluster ran.`,
      );
    }
    this.copy = copy;
    this.options = options;
    this.chunks = new Overlay(copy.chunks, options.scratch);
    const chunks = new ChunkStore(this.chunks, crypto);
    const pages = new PageStore(chunks, crypto, pageBytesOf(roster.cluster));
    chunks.onFailure = (error): void => this.fail(error);
    pages.onDamage = (hash): void => this.fail(damagedChunk(copy, hash));
    pages.wake = this.wake;
    // A handler that threw then must throw now, and the receipt shows whether it did.
    this.parts = { machine, roster, crypto, chunks, pages, onFailure: () => undefined };
  }

  /** Gives the state at the copy's end, once its results have matched the receipt. */
  async run(): Promise<Executor> {
    const { copy, options } = this;
    const from = copy.checkpoint?.manifest.position ?? 0;
    const executor = await this.load(copy.checkpoint?.manifest);
    this.lastFinalIndex = executor.history?.last ?? 0;
    for await (const entry of copy.entries()) {
      const { position } = entry;
      if (position <= from) continue;
      const { digest } = await this.drive(executor.execute(entry));
      if (position <= copy.final) this.lastFinalIndex = executor.history?.last ?? 0;
      if (
        position === copy.receipt?.position &&
        digest !== copy.receipt.digest &&
        !options.acceptNewResults
      ) {
        throw new XPaxosError(
          'MACHINE_MISMATCH',
          `Entries ${from + 1} to ${position} of ${copy.name} give other results than the replicas signed. The machine's code ` +
            'has changed, or is not deterministic. Give the code that the cluster ran, or restore with --accept-new-results.',
        );
      }
      report(options, 'replaying entries', position - from, copy.end.position - from);
    }
    await this.drive(this.parts.pages.flush());
    const { history } = executor;
    this.records = history && { first: history.first, last: history.last };
    return executor;
  }

  /** Writes the state as the first checkpoint of a new cluster. */
  firstCheckpoint(executor: Executor): Promise<Manifest> {
    const frozen = executor.freeze(this.wake);
    // Time moves on, so that no new record passes for a lost one even if the clocks are behind.
    const at = { ...frozen.at, time: frozen.at.time + 1 };
    // The sessions stay behind: no bundle for the old cluster is valid in the new one.
    return this.drive(new CheckpointWriter({ ...frozen, at, sessions: [] }, this.parts, this.wake).job);
  }

  private async load(manifest: Manifest | undefined): Promise<Executor> {
    const { parts, wake, options } = this;
    const kind = stateKindOf({ ...parts, machine: checkpointDefinition(parts.machine, manifest) });
    const tables = emptyTables(parts);
    if (!manifest) return new Executor({ at: undefined, ...tables, state: kind.initial() }, parts);
    report(options, 'loading the checkpoint', 0, 1);
    const thawed = await this.drive(
      new CheckpointLoader(manifest, { ...parts, kind, tables, wake }, false).job,
    );
    if (!thawed) throw damaged(this.copy, 'a chunk of its checkpoint is missing or altered');
    return new Executor(thawed, parts);
  }

  /** It gives the event loop its turns, for the disk and for an application that embeds it. */
  private async drive<T>(job: Job<T>): Promise<T> {
    const { clock } = this.options;
    for (;;) {
      if (clock.monotonic() - this.pausedAt >= SLICE_MS) {
        await new Promise<void>((resume) => clock.defer(resume));
        this.pausedAt = clock.monotonic();
      }
      stopIfAborted(this.options);
      if (this.failure) throw this.failure;
      this.isWoken = false;
      const ended = runSlice(job, clock, this.wake);
      if (ended) return ended.value;
      await this.woken();
    }
  }

  private async woken(): Promise<void> {
    if (!this.isWoken) await new Promise<void>((resume) => (this.resume = resume));
  }

  private readonly wake = (): void => {
    this.isWoken = true;
    this.resume?.();
  };

  private fail(error: XPaxosError | undefined): void {
    this.failure ??= error;
    this.wake();
  }
}
