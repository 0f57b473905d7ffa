import { Markup, markup } from '../../../packages/chaos/src/timeline/markup.ts';
import { latencyChart, throughputChart } from './charts.ts';
import type { Report } from './report.ts';
import { findingsOf, methodOf, tableOf, warningsOf, workloadOf } from './wording.ts';

const STYLE = new Markup(`
  body { font: 16px/1.5 system-ui, sans-serif; color: #1f2933; max-width: 760px; margin: 40px auto; padding: 0 16px }
  h2 { margin: 40px 0 4px; font-size: 20px }
  svg { max-width: 100%; height: auto }
  .note { color: #52606d; margin-top: 0 }
  .warning { background: #fff4d6; border-left: 4px solid #e69f00; padding: 8px 12px }
  .scroll { overflow-x: auto }
  table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; white-space: nowrap }
  th, td { text-align: right; padding: 4px 10px; border-bottom: 1px solid #e4e7eb }
  th:first-child, td:first-child { text-align: left }
`);

/** One page that needs no script, font or network. */
export function formatPage(report: Report): string {
  const [heading, ...rows] = tableOf(report);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>xpaxos benchmark</title>
<style>${STYLE}</style>
<h1>Replicated writes on three servers</h1>
<p class="note">${workloadOf(report)}</p>
${warningsOf(report).map((text) => markup`<p class="warning">${text}</p>`)}
${findingsOf(report).map((text) => markup`<p>${text}</p>`)}
<h2>Throughput</h2>
<p class="note">Each system at its best. A bar and its figure are the median; the line spans the repeats.</p>
${new Markup(throughputChart(report))}
<h2>Latency against throughput</h2>
<p class="note">A point for each number of writes outstanding. Lower and further right is better.</p>
${new Markup(latencyChart(report, 'p50'))}
${new Markup(latencyChart(report, 'p99'))}
<h2>All figures</h2>
<div class="scroll"><table>
<tr>${heading!.map((cell) => markup`<th>${cell}</th>`)}</tr>
${rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}
</table></div>
<h2>Method</h2>
<ul>${methodOf(report).map((text) => markup`<li>${text}</li>`)}</ul>
</html>
`.text;
}
