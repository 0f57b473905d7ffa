import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';
import { ROOT, TSCONFIG, writeAtomically } from './bundle.ts';

// The public types use these, whatever `lib` the user's project has.
const LIBS = '/// <reference lib="es2022" />\n/// <reference lib="esnext.disposable" />\n';

function specifier(from: string, to: string): string {
  const path = relative(dirname(from), to).replaceAll(sep, '/').replace(/\.ts$/, '.js');
  return path.startsWith('../') ? path : `./${path}`;
}

function declarationOf(program: ts.Program, source: string): string {
  let text = '';
  const { diagnostics } = program.emit(program.getSourceFile(source), (_, output) => (text = output));
  const [problem] = diagnostics;
  if (problem) throw new Error(`${source}: ${ts.flattenDiagnosticMessageText(problem.messageText, '\n')}`);
  return text;
}

/** Points each import of our own code at its declaration file, and tells `found` of its source. */
function relink(text: string, source: string, options: ts.CompilerOptions, found: Set<string>): string {
  for (const { fileName } of ts.preProcessFile(text).importedFiles) {
    const target = ts.resolveModuleName(fileName, source, options, ts.sys).resolvedModule;
    if (!target || target.isExternalLibraryImport) continue;
    found.add(target.resolvedFileName);
    const relinked = `'${specifier(source, target.resolvedFileName)}'`;
    text = text.replaceAll(`'${fileName}'`, relinked).replaceAll(`"${fileName}"`, relinked);
  }
  return text;
}

/** Writes `<name>.d.ts` per entry point, and under `types/` what those reach. Returns the paths. */
export function writeDeclarations(entryPoints: Record<string, string>, outdir: string): string[] {
  const config: unknown = ts.readConfigFile(TSCONFIG, (path) => ts.sys.readFile(path)).config;
  const options: ts.CompilerOptions = {
    ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
  };
  const sources = new Set(Object.values(entryPoints).map((path) => join(ROOT, path)));
  const program = ts.createProgram([...sources], options);
  const placeOf = (source: string): string => join(outdir, 'types', relative(join(ROOT, 'packages'), source));

  const files = new Map<string, string>();
  for (const source of sources) {
    const text = relink(declarationOf(program, source), source, options, sources);
    files.set(placeOf(source).replace(/\.ts$/, '.d.ts'), text);
  }
  for (const [name, source] of Object.entries(entryPoints)) {
    const path = join(outdir, `${name}.d.ts`);
    files.set(path, `${LIBS}export * from '${specifier(path, placeOf(join(ROOT, source)))}';\n`);
  }
  for (const [path, text] of files) writeAtomically(path, text);
  return [...files.keys()];
}
