import { blocksOf, fileNameOf } from './markdown.ts';

export type Language = 'ts' | 'js';

export interface Module {
  readonly name: string;
  readonly language: Language;
  /** Padded with empty lines, so that each line has the number that it has in the page. */
  text: string;
}

const LANGUAGES: Partial<Record<string, Language>> = {
  ts: 'ts',
  mts: 'ts',
  typescript: 'ts',
  js: 'js',
  mjs: 'js',
  javascript: 'js',
};
const IMPORT = /^import[\s{*'"]/m;

/** Each ts or js block is a module, except that one with no `import` continues the block before it. */
export function modulesOf(markdown: string): Module[] {
  const modules: Module[] = [];
  for (const block of blocksOf(markdown)) {
    const language = LANGUAGES[block.language];
    if (!language) continue;
    if (modules.length === 0 || IMPORT.test(block.text)) {
      const given = fileNameOf(block);
      const isFree = given !== undefined && modules.every(({ name }) => name !== given);
      modules.push({ name: isFree ? given : `line-${block.line}.${language}`, language, text: '' });
    }
    const module = modules.at(-1)!;
    module.text += '\n'.repeat(block.line - module.text.split('\n').length) + block.text;
  }
  return modules;
}
