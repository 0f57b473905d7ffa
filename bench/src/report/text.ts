import type { Sample } from '../sweep.ts';
import type { Report } from './report.ts';
import { decimal, findingsOf, methodOf, tableOf, warningsOf, whole, workloadOf } from './wording.ts';

export function formatSample({ system, concurrency, perSecond, p50Ms, p99Ms }: Sample): string {
  return `${system}, ${whole(concurrency)} outstanding: ${whole(perSecond)} writes/s, p50 ${decimal(p50Ms)} ms, p99 ${decimal(p99Ms)} ms`;
}

function formatTable(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((cells) => cells[column]!.length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[column]!) : cell.padStart(widths[column]!);
  return rows.map((cells) => cells.map(pad).join('   ').trimEnd());
}

export function formatReport(report: Report): string {
  return [
    [workloadOf(report)],
    formatTable(tableOf(report)),
    findingsOf(report),
    methodOf(report),
    warningsOf(report),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
