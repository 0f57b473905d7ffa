// Checks the package as users get it. It lints the tarball, installs it by following the guide, and installs
// the last commit (not the working tree) from git. Then it uses the types, the imports and the command of each.
import assert from 'node:assert/strict';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { freePorts } from '../packages/examples/src/harness/ports.ts';
import { ROOT } from './bundle.ts';
import { followGuide } from './docs/guide.ts';
import { readPages, snippetProblems } from './docs/snippets.ts';

const GUIDE = 'docs/getting-started.md';
const TIMEOUT_MS = 240_000;
const GUIDE_PORTS = /\b710([1-3])\b/g;

const env = {
  // Settings that pnpm hands to its scripts would make npm act unlike a user's.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

function run(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    env,
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  if (status === 0) return stdout;
  throw new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`, { cause: error });
}

function newProject(folder: string): string {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  return folder;
}

function lint(tarball: string): void {
  run(ROOT, 'node_modules/.bin/publint', 'run', tarball, '--strict');
  run(ROOT, 'node_modules/.bin/attw', tarball, '--profile', 'esm-only');
  console.log('publint and attw find no problem.');
}

/** The page and the demo's replica are files of their own, which the package must hold. */
async function checkDemo(xpaxos: string, cwd: string): Promise<void> {
  const demo = spawn(xpaxos, ['demo'], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: TIMEOUT_MS,
  });
  const exited = once(demo, 'exit');
  let page = '';
  for await (const line of createInterface(demo.stdout)) {
    const url = /^Open (\S+)/.exec(line)?.[1];
    if (url === undefined) continue;
    page = await (await fetch(url)).text();
    demo.kill();
  }
  assert.deepEqual(await exited, [0, null]);
  assert.match(page, /Faults until anarchy/);
}

/** `project` is `installed`, or a folder within it. */
async function use(route: string, installed: string, project: string): Promise<void> {
  copyFileSync(join(ROOT, 'packages/node/test/fixtures/consumer.ts'), join(project, 'consumer.ts'));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  run(
    project,
    process.execPath,
    tsc,
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    'consumer.ts',
  );

  const [port] = await freePorts(1);
  const xpaxos = join(installed, 'node_modules/.bin/xpaxos');
  run(project, xpaxos, 'init', 'c', '--replicas', '1', '--base-port', String(port));
  assert.equal(run(project, process.execPath, 'consumer.js'), 'balance 7n, then INSUFFICIENT_FUNDS\n');

  const probe = "console.log(typeof (await import('xpaxos/testing')).simulate)";
  assert.equal(run(project, process.execPath, '--input-type=module', '--eval', probe), 'function\n');
  console.log(`Installed from ${route}, the types, the imports and the command work.`);
}

/** The guide expects the tarball in the folder above its own. */
async function checkTarballRoute(folder: string, tarball: string): Promise<void> {
  lint(tarball);
  mkdirSync(folder);
  const pages = readPages();
  const ports = await freePorts(3);
  const guide = pages.get(GUIDE)!.replace(GUIDE_PORTS, (_, nth: string) => String(ports[Number(nth) - 1]));
  await followGuide(GUIDE, guide, folder, env);
  console.log(`${GUIDE} runs, and prints what it shows.`);

  const project = newProject(join(folder, 'consumer'));
  await use('the tarball', folder, project);
  await checkDemo(join(folder, 'node_modules/.bin/xpaxos'), project);
  const problems = snippetProblems(pages, project);
  assert(problems.length === 0, `Code in the documentation does not compile:\n${problems.join('\n')}`);
  console.log('The code in the documentation compiles.');
}

async function checkGitRoute(folder: string): Promise<void> {
  const args = ['install', `git+${pathToFileURL(ROOT).href}`];
  await promisify(execFile)('npm', args, { cwd: newProject(folder), env, timeout: TIMEOUT_MS });
  await use('git', folder, folder);
}

const scratch = mkdtempSync(join(tmpdir(), 'xpaxos-install-'));
try {
  run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  const tarball = join(scratch, readdirSync(scratch)[0]!);
  // Installing from git builds the package, which takes as long as all the rest.
  const routes = [
    checkGitRoute(join(scratch, 'from-git')),
    checkTarballRoute(join(scratch, 'from-tarball'), tarball),
  ];
  await Promise.allSettled(routes);
  await Promise.all(routes);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
