import { BaseHandle, provenFaults, type Fault, type HandleParts } from '@xpaxos/core';
import { overviewOf, type Observation } from './overview.ts';
import { parseReport, type Report } from './report.ts';
import type { DashboardState } from './state.ts';
import { Timeline } from './timeline.ts';

const POLL_MS = 500;
const SAMPLES = 60_000 / POLL_MS;
const EVIDENCE_EVERY_MS = 5000;
/** A replica probes its peers before it reports. */
const PATIENCE_MS = 2000;

interface Heard {
  readonly report: Report;
  readonly at: number;
  readonly callsPerSecond: number;
}

/** A client that asks every replica for its figures twice a second. It never writes to the log. */
export class Watcher extends BaseHandle {
  readonly timeline = new Timeline();
  /** Each is called after every poll. */
  readonly listeners = new Set<() => void>();
  private readonly core: HandleParts['source']['core'];
  private readonly began = performance.now();
  /** By replica id. */
  private readonly heard = new Map<string, Heard>();
  private readonly asked = new Set<number>();
  private throughput: (number | null)[] = Array.from({ length: SAMPLES }, () => null);
  private faults: readonly Fault[] = [];
  private evidence = { claims: '', askedAt: -Infinity, isAwaited: false };

  constructor(parts: HandleParts) {
    super(parts);
    this.core = parts.source.core;
    this.core.listeners.add({ metrics: (replica, json) => this.receive(replica, json) });
    const timer = setInterval(() => this.poll(), POLL_MS);
    this.core.whenClosed.add(() => clearInterval(timer));
  }

  get state(): DashboardState {
    const overview = overviewOf(this.observation);
    const isConnecting = this.isConnecting && overview.verdict.tone !== 'good';
    return {
      ...overview,
      ...(isConnecting
        ? { verdict: { tone: 'plain', headline: 'Connecting', detail: 'Asking every replica.' } }
        : {}),
      throughput: this.throughput,
      happenings: this.timeline.happenings,
    };
  }

  private get isConnecting(): boolean {
    return performance.now() - this.began < PATIENCE_MS;
  }

  private get observation(): Observation {
    const { router, options } = this.core;
    const { roster } = options.verifier;
    const reports = roster.peers.map(
      (index) => router.problemWith(index)?.message ?? this.lately(index)?.report ?? 'It does not answer.',
    );
    return { roster, view: router.view, reports, faults: this.faults };
  }

  private lately(replica: number): Heard | undefined {
    const { roster } = this.core.options.verifier;
    const heard = this.heard.get(roster.nameOf(replica));
    const isFresh = heard && performance.now() - heard.at < PATIENCE_MS + 2 * roster.cluster.deltaMs;
    return isFresh && this.core.router.isConnected(replica) ? heard : undefined;
  }

  private receive(replica: number, json: string): void {
    const report = this.asked.delete(replica) && parseReport(json);
    if (!report) return;
    const [at, before] = [performance.now(), this.lately(replica)];
    const calls = report.totals.calls - (before?.report.totals.calls ?? Infinity);
    const callsPerSecond = calls > 0 ? (1000 * calls) / Math.max(at - before!.at, POLL_MS / 2) : 0;
    this.heard.set(this.core.options.verifier.roster.nameOf(replica), { report, at, callsPerSecond });
  }

  private poll(): void {
    const { observation } = this;
    const { roster } = observation;
    // The rate that t+1 reach, so that neither a liar nor a replica that catches up makes a peak.
    const rate = roster.vouchedFor(roster.everyone.map((index) => this.lately(index)?.callsPerSecond ?? 0));
    if (!this.isConnecting) {
      this.throughput = [...this.throughput.slice(1), Math.round(rate)];
      this.timeline.observe(observation, Date.now());
    }
    this.checkEvidence(observation);
    for (const listener of this.listeners) listener();
    const { reachable } = this.core.router;
    for (const replica of reachable) this.asked.add(replica);
    this.core.options.send(reachable, { type: 'metrics-request' });
  }

  /** Evidence is costly to check, so it is fetched when the replicas' claims change, and otherwise seldom. */
  private checkEvidence({ reports }: Observation): void {
    const claims = JSON.stringify(
      reports.map((report) => (typeof report === 'string' ? null : report.faults)),
    );
    const isDue =
      claims !== this.evidence.claims || performance.now() - this.evidence.askedAt > EVIDENCE_EVERY_MS;
    if (!isDue || this.evidence.isAwaited) return;
    this.evidence = { claims, askedAt: performance.now(), isAwaited: true };
    void provenFaults(this.core, PATIENCE_MS).then((faults) => {
      this.evidence.isAwaited = false;
      this.faults = faults ?? this.faults;
    });
  }
}
