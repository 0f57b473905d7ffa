import { isNumeric, textOf } from './blocks.ts';
import type { Block, Table } from './blocks.ts';
import type { Results } from './results.ts';
import { sectionsOf } from './sections/all.ts';

function formatTable(table: Table): string {
  const columns = table[0]!.map((_, column) => {
    const cells = table.map((row) => textOf(row[column]!).replaceAll('|', '\\|'));
    const width = Math.max(3, ...cells.map(({ length }) => length));
    const isRight = isNumeric(table, column);
    const padded = cells.map((cell) => (isRight ? cell.padStart(width) : cell.padEnd(width)));
    return padded.toSpliced(1, 0, (isRight ? ':' : '').padStart(width, '-'));
  });
  return columns[0]!.map((_, row) => `| ${columns.map((cells) => cells[row]).join(' | ')} |`).join('\n');
}

function formatBlock(block: Block): string {
  if ('heading' in block) return `### ${block.heading}`;
  if ('text' in block) return block.text;
  if ('note' in block) return block.note;
  if ('warning' in block) return `Warning: ${block.warning}`;
  if ('list' in block) return block.list.map((item) => `- ${item}`).join('\n');
  if ('terms' in block)
    return formatBlock({ list: block.terms.map(({ name, description }) => `${name}: ${description}`) });
  return 'table' in block ? formatTable(block.table) : '';
}

/** Markdown that reads well in a terminal too. */
export function formatText(results: Results): string {
  const paragraphs = sectionsOf(results).flatMap(({ title, blocks }) => [
    `## ${title}`,
    ...blocks.map(formatBlock),
  ]);
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
