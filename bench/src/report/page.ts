import { Markup, markup } from '../../../packages/chaos/src/timeline/markup.ts';
import { isNumeric, textOf } from './blocks.ts';
import type { Block, Chart, Table } from './blocks.ts';
import type { Results } from './results.ts';
import { sectionsOf } from './sections/all.ts';

const STYLE = new Markup(`
  body { font: 16px/1.55 system-ui, sans-serif; color: #1f2933; background: #fff; max-width: 920px; margin: 48px auto; padding: 0 20px }
  h1 { font-size: 32px; line-height: 1.2; margin: 0 0 8px }
  h2 { font-size: 23px; margin: 56px 0 8px; padding-top: 20px; border-top: 2px solid #1f2933 }
  h3 { font-size: 17px; margin: 32px 0 4px }
  p, ul { margin: 10px 0 }
  dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 4px 16px; padding: 0 10px; font-size: 14px; color: #52606d }
  dt { font-weight: 600 } dd { margin: 0 }
  a, summary { color: #0b5cad }
  nav { display: flex; flex-wrap: wrap; gap: 4px 20px; margin-top: 16px; font-size: 15px }
  summary { cursor: pointer; margin: 12px 0; font-size: 15px }
  .lead { font-size: 18px; color: #3e4c59 }
  .note { color: #52606d; font-size: 14px }
  .warning { background: #fff4d6; border-left: 4px solid #e69f00; padding: 8px 12px }
  .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); gap: 20px; margin: 20px 0 }
  figure { margin: 0; overflow-x: auto }
  figcaption { font-size: 14px; font-weight: 600 }
  svg { display: block; max-width: 100%; height: auto }
  svg[width="920"] { min-width: 620px }
  .scroll { overflow-x: auto; margin: 16px 0 }
  table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums }
  th, td { text-align: left; padding: 5px 8px; border-bottom: 1px solid #e4e7eb }
  th { vertical-align: bottom; border-color: #7b8794; line-height: 1.3 }
  .figure { text-align: right } .figure + .words { padding-left: 32px }
  td.figure, td:first-child { white-space: nowrap }
  .good { background: #e1f3ec } .mixed { background: #fff4d6 } .bad { background: #fbdcd5; font-weight: 600; white-space: nowrap }
`);

function formatTable(table: Table): Markup {
  const [heading, ...rows] = table;
  const kinds = heading!.map((_, column) => (isNumeric(table, column) ? 'figure' : 'words'));
  return markup`<div class="scroll"><table>
<tr>${heading!.map((cell, at) => markup`<th class="${kinds[at]!}">${textOf(cell)}</th>`)}</tr>
${rows.map(
  (row) =>
    markup`<tr>${row.map((cell, at) => markup`<td class="${typeof cell === 'string' ? kinds[at]! : cell.verdict}">${textOf(cell)}</td>`)}</tr>\n`,
)}</table></div>`;
}

function formatChart(chart: Chart): Markup {
  return markup`<figure><figcaption>${chart.caption}</figcaption>${new Markup(chart.draw())}</figure>`;
}

function formatBlock(block: Block): Markup {
  if ('heading' in block) return markup`<h3>${block.heading}</h3>`;
  if ('text' in block) return markup`<p>${block.text}</p>`;
  if ('note' in block) return markup`<p class="note">${block.note}</p>`;
  if ('warning' in block) return markup`<p class="warning">${block.warning}</p>`;
  if ('list' in block) return markup`<ul>${block.list.map((item) => markup`<li>${item}</li>`)}</ul>`;
  if ('terms' in block) {
    return markup`<dl>${block.terms.map(({ name, description }) => markup`<dt>${name}</dt><dd>${description}</dd>`)}</dl>`;
  }
  if ('table' in block) return formatTable(block.table);
  if ('charts' in block) return markup`<div class="charts">${block.charts.map(formatChart)}</div>`;
  return markup`<details><summary>${block.details}</summary>${block.blocks.map(formatBlock)}</details>`;
}

/** One page that needs no script, font or network. */
export function formatPage(results: Results): string {
  const sections = sectionsOf(results);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>xpaxos benchmark</title>
<style>${STYLE}</style>
<h1>What XFT costs, and what it buys</h1>
<p class="lead">XPaxos runs on the 2t+1 replicas of a crash-tolerant protocol, and also survives replicas that lie,
as long as all faults together are a minority. Byzantine protocols need 3t+1.</p>
<nav>${sections.map(({ title }, at) => markup`<a href="#s${at}">${title}</a>`)}</nav>
${sections.map(({ title, blocks }, at) => markup`<h2 id="s${at}">${title}</h2>\n${blocks.map(formatBlock)}\n`)}
</html>
`.text;
}
