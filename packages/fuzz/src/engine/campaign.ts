import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { Random } from '../../../sim/src/world/random.ts';
import { inFlightWriter } from './in-flight.ts';
import { startMeasuring } from './measure.ts';
import { emptyTally, kindOfFailure, type Finding, type Job, type Report } from './reports.ts';
import type { Target } from './target.ts';

/** Room for the young generation's garbage and the log's read-ahead. */
const FREE_BYTES = 24 * 2 ** 20;
/** Two bytes on the wire can be an empty Map, which takes about 200 in memory. */
const BYTES_PER_INPUT_BYTE = 128;
const MAX_CORPUS = 4000;
const MAX_KEPT_BYTES = 128 * 1024;
const REPORT_EVERY_MS = 500;

function send(report: Report): void {
  console.log(JSON.stringify(report));
}

/** The child's side: runs inputs, judges those that end, and reports on standard output. */
export class Campaign {
  private readonly target: Target;
  private readonly job: Job;
  private readonly announce: (input: Buffer) => void;
  private readonly tally = emptyTally();
  private readonly labels = new Set<string>();
  private readonly reported = new Set<string>();

  constructor(target: Target, job: Job) {
    this.target = target;
    this.job = job;
    this.announce = inFlightWriter(job.scratch);
  }

  async run(): Promise<void> {
    if (this.job.replay === undefined) await this.explore();
    else await this.attempt(readFileSync(this.job.replay));
    this.sendTally();
  }

  private async explore(): Promise<void> {
    const random = new Random(this.job.seed);
    const corpus = await this.target.corpus(random.fork(), false);
    const end = performance.now() + this.job.minutes * 60_000;
    for (const seed of corpus) await this.attempt(serialize(seed));
    for (let reportAt = 0; performance.now() < end;) {
      const input = this.target.mutate(random.pick(corpus), corpus, random);
      const saved = serialize(input);
      const isNew = await this.attempt(saved);
      if (isNew && corpus.length < MAX_CORPUS && saved.length <= MAX_KEPT_BYTES) corpus.push(input);
      if (performance.now() < reportAt) continue;
      reportAt = performance.now() + REPORT_EVERY_MS;
      this.sendTally();
    }
  }

  /** Runs the saved form, as a replay will. Says whether the outcome is new. */
  private async attempt(saved: Buffer): Promise<boolean> {
    const { tally, labels } = this;
    this.announce(saved);
    const input: unknown = deserialize(saved);
    const stop = startMeasuring();
    let outcome;
    try {
      outcome = await this.target.run(input, this.job.scratch);
    } catch (error) {
      const detail = (error instanceof Error ? error.stack : undefined) ?? String(error);
      this.found(kindOfFailure(detail), detail, saved);
    }
    const { cpuMs, growthBytes } = stop();
    if (cpuMs > this.job.slowCpuMs) this.found('hang', `It took ${Math.round(cpuMs)} ms of CPU.`, saved);
    if (growthBytes > FREE_BYTES + BYTES_PER_INPUT_BYTE * saved.length) {
      this.found('allocation', `${saved.length} bytes of input took ${growthBytes} of memory.`, saved);
    }
    tally.tried++;
    if (outcome?.isPastFirstCheck) tally.pastFirstCheck++;
    tally.largestGrowthBytes = Math.max(tally.largestGrowthBytes, growthBytes);
    const label = outcome?.label ?? 'crash';
    if (cpuMs > tally.slowest.cpuMs) tally.slowest = { cpuMs, bytes: saved.length, label };
    const isNew = outcome !== undefined && !labels.has(label);
    tally.outcomes = labels.add(label).size;
    return isNew;
  }

  private found(kind: Finding['kind'], detail: string, saved: Buffer): void {
    // One input for each failure, whatever the numbers in its message.
    const name = kind + detail.split('\n', 1).join().replaceAll(/\d+/g, '');
    if (this.reported.has(name)) return;
    this.reported.add(name);
    send({ finding: { kind, detail }, input: saved.toString('base64') });
  }

  private sendTally(): void {
    this.tally.peakRssBytes = process.resourceUsage().maxRSS * 1024;
    send({ tally: this.tally });
  }
}
