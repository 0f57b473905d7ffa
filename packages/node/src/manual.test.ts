import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/bundle.ts';
import { readPages } from '../../../scripts/docs/snippets.ts';
import { createProgram } from './cli/program.ts';

const pages = readPages();
const [api, cli] = [pages.get('docs/api.md'), pages.get('docs/cli.md')];
const all = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const prose = (page) => page.replace(/^```.*?^```/gms, '');

/** Those of the names that stand nowhere in the text as code. */
function missing(names, text) {
  expect(names).not.toEqual([]);
  const words = new Set(all(prose(text), /`([^`]+)`/g).flatMap((code) => code.split(/[^\w-]+/)));
  return names.filter((name) => !words.has(name));
}

/** From the heading that has this word to the next one of its level. */
function section(page, word) {
  const found = page.split(/^(?=## )/m).find((part) => new RegExp(`^## .*\\b${word}\\b`).test(part));
  expect(found, `a heading with "${word}"`).toBeDefined();
  return found;
}

const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.base.json'), ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
const entries = ['xpaxos', 'xpaxos/browser', 'xpaxos/noble', 'xpaxos/testing'];
const fileOf = (entry) => join(ROOT, options.paths[entry][0]);
const program = ts.createProgram(entries.map(fileOf), {
  ...options,
  baseUrl: ROOT,
  lib: ['lib.es5.d.ts'],
  types: [],
});
const checker = program.getTypeChecker();
const exportsOf = (entry) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(fileOf(entry))));
const typeNamed = (name) =>
  checker.getDeclaredTypeOfSymbol(exportsOf('xpaxos').find((symbol) => symbol.name === name));
const namesOf = (symbols) => symbols.map(({ name }) => name).filter((name) => !name.startsWith('__'));

test.each(entries)('the API reference has every export of %s', (entry) => {
  expect(missing(namesOf(exportsOf(entry)), api)).toEqual([]);
});

test.each([
  ['Opening', 'ReplicaOptions ConnectOptions ConnectionOptions'],
  ['Handles', 'Replica LogReplica Membership Events ClusterStatus ReplicaStatus MachineStatus Fault'],
  ['Handles', 'AppendOptions ReadOptions WatchOptions UpgradeOptions ChangeOptions ViewEvent ReceiptEvent'],
  ['definition', 'MachineDefinition'],
  ['Copies', 'BackupOptions RestoreOptions BackupResult VerifyResult RestoreResult'],
])('its section "%s" has every field of %s', (heading, types) => {
  const fields = types.split(' ').flatMap((name) => namesOf(typeNamed(name).getProperties()));
  expect(missing(fields, section(api, heading))).toEqual([]);
});

test('it has every error code', () => {
  const codes = typeNamed('ErrorCode').types.map(({ value }) => value);
  expect(missing(codes, section(api, 'Errors'))).toEqual([]);
});

test("the command's reference has every command and option, and no other option", () => {
  const common = cli.slice(0, cli.indexOf('\n## '));
  const flagsOf = (command) => [
    ...command.options.map(({ long }) => long),
    ...command.commands.flatMap(flagsOf),
  ];
  const root = createProgram();
  for (const command of root.commands) {
    const names = [...flagsOf(command), ...command.commands.map((sub) => sub.name())];
    expect(missing(names, common + section(cli, command.name())), command.name()).toEqual([]);
  }
  expect(['--help', ...flagsOf(root)]).toEqual(expect.arrayContaining(all(cli, /(--[a-z][\w-]*)/g)));
});

test('every link leads to a file, and to a heading in it', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-');
  const isBroken = (from, link) => {
    const [file, anchor] = link.split('#');
    const path = file ? posix.join(posix.dirname(from), file) : from;
    if (!existsSync(join(ROOT, path))) return true;
    const headings = all(prose(pages.get(path) ?? ''), /^#+ (.*)/gm);
    return anchor !== undefined && !headings.map(anchorOf).includes(anchor);
  };
  const links = [...pages].flatMap(([path, page]) =>
    all(prose(page), /\]\((?!https?:)([^)]+)\)/g).map((link) => [path, link]),
  );
  expect(links).not.toEqual([]);
  expect(links.filter(([path, link]) => isBroken(path, link))).toEqual([]);
});
