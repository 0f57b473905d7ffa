export interface Block {
  readonly language: string;
  /** The line of the page, from 1, that holds the first line of the text. */
  readonly line: number;
  readonly text: string;
}

const OPENING_FENCE = /^(\s*)(`{3,}(?=[^`]*$)|~{3,})\s*(\w*)/;

/** The fenced blocks of a page, in order. */
export function blocksOf(markdown: string): Block[] {
  const lines = markdown.split('\n');
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, indent = '', fence, language = ''] = OPENING_FENCE.exec(lines[at]!) ?? [];
    if (fence === undefined) continue;
    const closing = new RegExp(`^\\s*${fence}+\\s*$`);
    const body: string[] = [];
    const line = at + 2;
    while (++at < lines.length && !closing.test(lines[at]!)) body.push(lines[at]!.replace(indent, ''));
    blocks.push({ language, line, text: body.map((text) => `${text}\n`).join('') });
  }
  return blocks;
}

/** A block that begins like `// app.mjs` is a file of that name. */
export function fileNameOf({ text }: Block): string | undefined {
  return /^\/\/ ([\w-]+\.m?[jt]s)\b/.exec(text)?.[1];
}
