/** A piece of the report. The page shows them all; the text leaves out charts and details. */
export type Block =
  | { readonly heading: string }
  | { readonly text: string }
  | { readonly note: string }
  | { readonly warning: string }
  | { readonly list: readonly string[] }
  | { readonly terms: readonly { readonly name: string; readonly description: string }[] }
  | { readonly table: Table }
  | { readonly charts: readonly Chart[] }
  | { readonly details: string; readonly blocks: readonly Block[] };

/** The first row is the heading. */
export type Table = readonly (readonly Cell[])[];
export type Cell = string | { readonly text: string; readonly verdict: 'good' | 'mixed' | 'bad' };

export interface Chart {
  readonly caption: string;
  draw(): string;
}

export interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

/** Columns of figures are set to the right. */
export function isNumeric(table: Table, column: number): boolean {
  return table.slice(1).every((row) => /^[\d,.–]*$/.test(textOf(row[column]!)));
}
