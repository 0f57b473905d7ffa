import { XPaxosError } from '../errors.ts';
import type { Execution, Executor, Work } from '../machine/executor.ts';
import type { Clock } from '../ports.ts';
import type { StoredEntry } from '../protocol/log.ts';
import type { Entry } from '../wire/entry.ts';
import { MAX_ENTRIES_PER_MESSAGE } from '../wire/limits.ts';
import type { Journal } from './journal.ts';

/** The event loop gets a turn this often, however long the backlog or slow the machine. */
const SLICE_MS = 8;
const READ_AHEAD_WEIGHT = 4 * 2 ** 20;

interface Listener {
  applied(execution: Execution, ms: number): void;
  /** There is more to do in a later turn. */
  resumable(): void;
  failed(error: XPaxosError): void;
}

/** Feeds final entries to the executor, from memory or from disk, in short slices. */
export class Applier {
  position = 0;
  private readonly executor: Executor;
  private readonly journal: Journal;
  private readonly clock: Clock;
  private readonly listener: Listener;
  /** In falling order, so that the next is last. */
  private readAhead: Entry[] = [];
  private isLoading = false;
  private current: { readonly work: Work<Execution>; ms: number } | undefined;

  constructor(executor: Executor, journal: Journal, clock: Clock, listener: Listener) {
    this.executor = executor;
    this.journal = journal;
    this.clock = clock;
    this.listener = listener;
  }

  runUpTo(final: number): void {
    if (this.position >= final) return;
    let now = this.clock.monotonic();
    const sliceEnds = now + SLICE_MS;
    while (this.position < final) {
      if (now >= sliceEnds) return this.listener.resumable();
      const current = (this.current ??= this.begin(final));
      if (!current) return;
      const step = current.work.next();
      current.ms -= now - (now = this.clock.monotonic());
      if (!step.done) continue;
      this.current = undefined;
      this.position++;
      this.listener.applied(step.value, current.ms);
    }
  }

  private begin(final: number): Applier['current'] {
    if (this.isLoading) return undefined;
    const entry = this.readAhead.pop() ?? this.journal.state.log.at(this.position + 1)!.cached;
    if (entry) return { work: this.executor.execute(entry), ms: 0 };
    this.load(final);
    return undefined;
  }

  private load(final: number): void {
    const { cache, state } = this.journal;
    const wanted: StoredEntry[] = [];
    const last = Math.min(final, this.position + MAX_ENTRIES_PER_MESSAGE);
    for (
      let position = this.position + 1, weight = 0;
      position <= last && weight < READ_AHEAD_WEIGHT;
      position++
    ) {
      wanted.push(state.log.at(position)!);
      weight += wanted.at(-1)!.weight;
    }
    this.isLoading = true;
    cache.load(wanted, (entries) => {
      if (entries instanceof XPaxosError) return this.listener.failed(entries);
      this.isLoading = false;
      this.readAhead = entries.reverse();
      this.listener.resumable();
    });
  }
}
