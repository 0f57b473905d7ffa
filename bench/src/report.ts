import type { Hardware } from './hardware.ts';
import { ratioOf, summarize } from './statistics.ts';
import type { Point, Ratio, Spread, Summary } from './statistics.ts';
import { DISK_BUDGET_BYTES } from './sweep.ts';
import type { Sample, Settings } from './sweep.ts';

export interface Setup {
  readonly settings: Pick<Settings, 'size' | 'seconds' | 'repeats'>;
  readonly hardware: Hardware;
  readonly systems: readonly {
    readonly name: string;
    readonly peer: boolean;
    readonly description: string;
  }[];
  readonly skipped: readonly { readonly name: string; readonly missing: string }[];
}

/** What `--json` prints. */
export interface Report extends Setup {
  readonly version: 1;
  readonly summaries: readonly Summary[];
  /** Each of ours over the fastest peer. */
  readonly ratios: readonly Ratio[];
  readonly samples: readonly Sample[];
}

export function buildReport(setup: Setup, samples: readonly Sample[]): Report {
  const summaries = setup.systems.map(({ name }) => summarize(samples, name));
  const peers = summaries.filter((_, at) => setup.systems[at]!.peer);
  const [fastest] = peers.toSorted((a, b) => b.best.perSecond.median - a.best.perSecond.median);
  const ours = summaries.filter((summary) => !peers.includes(summary));
  const ratios = fastest ? ours.map((one) => ratioOf(samples, one, fastest)) : [];
  return { version: 1, ...setup, summaries, ratios, samples };
}

const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
const decimal = (value: number): string => value.toFixed(value < 10 ? 2 : 1);
const range = ({ min, max }: Omit<Spread, 'median'>, format = whole): string =>
  `${format(min)}–${format(max)}`;

export function formatSample({ system, concurrency, perSecond, p50Ms, p99Ms }: Sample): string {
  return `${system}, ${whole(concurrency)} outstanding: ${whole(perSecond)} writes/s, p50 ${decimal(p50Ms)} ms, p99 ${decimal(p99Ms)} ms`;
}

function formatTable(summaries: readonly Summary[]): string[] {
  const header = ['system', 'outstanding', 'writes/s', 'min–max', 'p50 ms', 'p99 ms', ''];
  const row = ({ system, best }: Summary, point: Point): string[] => [
    system,
    whole(point.concurrency),
    whole(point.perSecond.median),
    range(point.perSecond),
    decimal(point.p50Ms.median),
    decimal(point.p99Ms.median),
    point === best ? 'best' : '',
  ];
  const rows = [
    header,
    ...summaries.flatMap((summary) => summary.points.map((point) => row(summary, point))),
  ];
  const widths = header.map((_, column) => Math.max(...rows.map((cells) => cells[column]!.length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[column]!) : cell.padStart(widths[column]!);
  return rows.map((cells) => cells.map(pad).join('   ').trimEnd());
}

function formatRatio(ratio: Ratio): string {
  return `At its best ${ratio.system} has ${decimal(ratio.ofMedians)} times the throughput of ${ratio.over} at its best (${range(ratio, decimal)} by repeat).`;
}

function formatWarnings({ skipped, hardware, samples, settings }: Report): string[] {
  const warnings = skipped.map(({ name, missing }) => `${name} was not measured: ${missing}`);
  if (hardware.dataInMemory) {
    warnings.push(
      'The data directory is in memory, so syncing cost nothing. Give --dir a directory on a disk.',
    );
  }
  if (samples.some(({ operations }) => operations * settings.size >= DISK_BUDGET_BYTES)) {
    warnings.push(
      `Some runs ended early, after ${DISK_BUDGET_BYTES / 2 ** 30} GiB, to bound the use of disk.`,
    );
  }
  return warnings;
}

export function formatReport(report: Report): string {
  const { size, seconds, repeats } = report.settings;
  const { cpu, cores, memoryGiB, os, node } = report.hardware;
  const sections = [
    [`Writes of ${whole(size)} bytes in a closed loop; medians of ${repeats} × ${seconds} s, taken in turn.`],
    formatTable(report.summaries),
    report.ratios.map(formatRatio),
    [
      ...report.systems.map(({ name, description }) => `${name}: ${description}`),
      'After every run, each acknowledged write was found applied exactly once.',
      `All processes shared one machine, on loopback: ${cpu}, ${cores} cores, ${memoryGiB} GiB, ${os}, Node ${node}.`,
    ],
    formatWarnings(report),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
