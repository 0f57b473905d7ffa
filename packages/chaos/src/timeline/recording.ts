import type { Fault, ViewEvent } from '@xpaxos/core';
import { dateOf } from '@xpaxos/core/internal';

export type FaultName =
  'partition' | 'one-way' | 'flapping' | 'loss' | 'SIGKILL' | 'SIGSTOP' | 'skew' | 'disk' | 'lie' | 'members';

/** Times are in seconds since the run began. */
export interface Span {
  readonly replicas: readonly number[];
  readonly name: FaultName;
  readonly detail: string;
  readonly from: number;
  to: number | undefined;
}

type Timed<Event> = Event & { readonly at: number };

/** What happened when. It grows with the faults and the seconds, and not with the calls. */
export class Recording {
  readonly began: Date = new Date();
  readonly spans: Span[] = [];
  readonly rounds: Timed<{ name: string }>[] = [];
  readonly views: Timed<ViewEvent>[] = [];
  readonly convictions: Map<string, Timed<Omit<Fault, 'evidence'>>> = new Map();
  /** By second, with holes. */
  readonly calls: Record<'answered' | 'failed', (number | undefined)[]> = { answered: [], failed: [] };
  readonly counts: Map<string, number> = new Map();
  private readonly origin = performance.now();

  get now(): number {
    return (performance.now() - this.origin) / 1000;
  }

  count(what: string): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1);
  }

  called(outcome: 'answered' | 'failed'): void {
    const second = Math.floor(this.now);
    this.calls[outcome][second] = (this.calls[outcome][second] ?? 0) + 1;
    this.count(`calls ${outcome}`);
  }

  async during(
    replicas: readonly number[],
    name: FaultName,
    detail: string,
    fault: () => Promise<void>,
  ): Promise<void> {
    const span: Span = { replicas, name, detail, from: this.now, to: undefined };
    this.spans.push(span);
    this.count(name === 'members' ? `changes of members: ${detail}` : `faults: ${name}`);
    await fault();
    span.to = this.now;
  }

  viewStarted(event: ViewEvent): void {
    const last = this.views.at(-1);
    if (last && dateOf(event) <= dateOf(last)) return;
    this.views.push({ ...event, at: this.now });
    this.count('views started');
  }

  convicted({ replica, kind, epoch, view }: Fault): void {
    const key = `${replica} ${kind} ${epoch} ${view}`;
    if (this.convictions.has(key)) return;
    this.convictions.set(key, { replica, kind, epoch, view, at: this.now });
    this.count(`convictions: ${kind}`);
  }

  summary(): string[] {
    return [...this.counts].map(([what, count]) => `${what}: ${count}`).sort();
  }
}

export function clockTime(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}
