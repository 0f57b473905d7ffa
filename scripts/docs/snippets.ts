import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../bundle.ts';
import { modulesOf, type Language } from './modules.ts';

interface Snippet {
  readonly page: string;
  readonly path: string;
  readonly language: Language;
}

const BROWSER_PAGE = 'docs/browser.md';
const LIBS = ['lib.es2024.d.ts', 'lib.esnext.disposable.d.ts'];

function optionsFor(language: Language, inBrowser: boolean): ts.CompilerOptions {
  return {
    strict: true,
    exactOptionalPropertyTypes: true,
    noImplicitAny: language === 'ts',
    allowJs: true,
    checkJs: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    typeRoots: [join(ROOT, 'node_modules/@types')],
    // Elsewhere the DOM's globals, such as `name` and `status`, would hide a missing declaration.
    ...(inBrowser
      ? { lib: [...LIBS, 'lib.dom.d.ts'], types: [], customConditions: ['browser'] }
      : { lib: LIBS, types: ['node'] }),
  };
}

function describe({ page }: Snippet, { file, start = 0, messageText }: ts.Diagnostic): string {
  const line = file!.getLineAndCharacterOfPosition(start).line + 1;
  return `${page}:${line}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
}

function compile(snippets: readonly Snippet[]): string[] {
  const programs = new Map<string, ts.Program>();
  const paths = snippets.map(({ path }) => path);
  return snippets.flatMap((snippet) => {
    const inBrowser = snippet.page === BROWSER_PAGE;
    const kind = `${snippet.language} ${String(inBrowser)}`;
    const program = programs.get(kind) ?? ts.createProgram(paths, optionsFor(snippet.language, inBrowser));
    programs.set(kind, program);
    const file = program.getSourceFile(snippet.path);
    const diagnostics = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return diagnostics.map((diagnostic) => describe(snippet, diagnostic));
  });
}

/** The Markdown of README.md and docs/, by path. */
export function readPages(): Map<string, string> {
  const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
  const paths = ['README.md', ...docs.filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
  return new Map(paths.map((path) => [path, readFileSync(join(ROOT, path), 'utf8')]));
}

/** Compiles the pages' code as if it lay in `project`, an ES module project. Returns `page:line: problem` for each. */
export function snippetProblems(pages: ReadonlyMap<string, string>, project: string): string[] {
  const scratch = mkdtempSync(join(project, 'snippets-'));
  try {
    const snippets = [...pages].flatMap(([page, markdown]) => {
      mkdirSync(join(scratch, page), { recursive: true });
      return modulesOf(markdown).map(({ name, language, text }) => {
        const path = join(scratch, page, name);
        writeFileSync(path, text);
        return { page, path, language };
      });
    });
    return compile(snippets);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
