// Compiles the code in the documentation against dist/. check-install.ts does so against the installed package.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './bundle.ts';
import { readPages, snippetProblems } from './docs/snippets.ts';

// Inside the checkout, `xpaxos` resolves through the package's own exports.
const project = join(ROOT, '.build');
mkdirSync(project, { recursive: true });
const problems = snippetProblems(readPages(), project);
console.log(problems.join('\n') || 'The code in the documentation compiles.');
if (problems.length > 0) process.exitCode = 1;
