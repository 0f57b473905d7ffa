// Runs a TypeScript program as a plain bundle: tsx names every closure as it is made, which slows the simulator.
import { join, parse } from 'node:path';
import { spawnSync } from 'node:child_process';
import { bundle, ROOT } from './bundle.ts';

const [entry, ...args] = process.argv.slice(2);
if (entry === undefined) throw new Error('Usage: run.ts <program.ts> [arguments]');

const { dir, name } = parse(entry);
const outfile = join(ROOT, '.build', `${dir.replaceAll('/', '-')}-${name}.js`);
await bundle({ entryPoints: [entry], outfile });

const { status } = spawnSync(process.execPath, [outfile, ...args], { stdio: 'inherit' });
process.exitCode = status ?? 1;
