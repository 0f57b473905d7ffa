// Installs the package into an empty folder by each route, then uses its types, its imports and its command.
// The git route installs the last commit, not the working tree.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { freePorts } from '../packages/examples/src/demo/processes.ts';
import { ROOT } from './bundle.ts';

// Settings that pnpm hands to its scripts would make npm act unlike a user's.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));

function run(cwd: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd, env, encoding: 'utf8', timeout: 240_000 });
}

async function checkRoute(folder: string, source: string): Promise<void> {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', source);

  copyFileSync(join(ROOT, 'packages/node/test/fixtures/consumer.ts'), join(folder, 'consumer.ts'));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  run(folder, process.execPath, tsc, '--strict', '--module', 'nodenext', '--target', 'es2022', 'consumer.ts');

  const [port] = await freePorts(1);
  run(folder, 'node_modules/.bin/xpaxos', 'init', 'c', '--replicas', '1', '--base-port', String(port));
  assert.equal(run(folder, process.execPath, 'consumer.js'), 'balance 7n, then INSUFFICIENT_FUNDS\n');

  const probe = "console.log(typeof (await import('xpaxos/testing')).simulate)";
  assert.equal(run(folder, process.execPath, '--input-type=module', '--eval', probe), 'function\n');
  console.log(`npm install ${source}: the types, the imports and the command work.`);
}

const scratch = mkdtempSync(join(tmpdir(), 'xpaxos-install-'));
try {
  run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  await checkRoute(join(scratch, 'from-tarball'), join(scratch, readdirSync(scratch)[0]!));
  await checkRoute(join(scratch, 'from-git'), `git+${pathToFileURL(ROOT).href}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
